/** Names the user's model in the header, and follows its file as it is saved. */
/** @import {UserModelStatus as Status} from "../core/replies.js" */
/** @import {Lab} from "../core/types.js" */
import { pageKeys } from "../core/address.js";
import { call, onSite } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { el, loadStyle, withCode } from "../core/dom.js";
import { sleep } from "../core/driver.js";
import { openDialog } from "../core/fields.js";
import { askedAt } from "../core/history.js";
import { say } from "../core/messages.js";
import { setting } from "../core/settings.js";
import { whileRunning } from "./running.js";

const POLL_MS = 700;

/** @param {Lab} lab */
const isOpen = (lab) => setting(lab.state, "data.name") === "own";

/** Whether another network has the screen. @param {Lab} lab */
const isAway = (lab) => !!lab.state.run && lab.state.run.spec.data.name !== "own";

/** Resolves when no lesson has the screen, and the user's own run is back. @param {Lab} lab */
async function outOfLessons({ store }) {
  let stop = () => {};
  await new Promise((resolve) => {
    stop = store.watch(
      () => pageKeys().has("lesson"),
      (teaching) => teaching || resolve(null),
    );
  });
  stop();
}

/** @returns {Promise<Status | null>} Null while the server is away, which the page already says. */
async function fetchStatus() {
  try {
    return await call("own", {});
  } catch (error) {
    if (error instanceof CallError) return null;
    throw error;
  }
}

/** @param {Status} status */
function warning({ slips, error }) {
  if (error) return say("user_code.not_reloaded");
  return slips.length ? say("user_code.mistakes", { count: slips.length }) : "";
}

/** @param {Lab} lab  @param {Status} status */
function openModelDialog(lab, { name, file, notes, slips, error }) {
  const source = onSite ? "editor.model_source" : "user_code.source_file";
  const facts = file ? [say(source, { file }), ...notes] : notes;
  const faults = error ? [error] : slips;
  const go = async () => {
    dialog.close();
    lab.store.set({ page: "network" });
    if (isOpen(lab)) (await import("../inspect/index.js")).openTab("check");
    else lab.start({ "data.name": "own" });
  };
  const dialog = openDialog(
    say("user_code.title", { name }),
    isAway(lab) && el("p", {}, say("user_code.left", { name })),
    ...facts.map((fact) => el("p", {}, ...withCode(fact))),
    ...faults.map((fault) => el("p", { class: "fault" }, ...withCode(fault))),
    !faults.length && el("p", {}, say("user_code.no_mistakes")),
    el(
      "button",
      { onclick: go },
      isOpen(lab) ? say("user_code.check_gradients") : say("user_code.open"),
    ),
  );
  dialog.classList.add("user-model");
}

/** @param {HTMLElement} root  @param {Lab} lab  @param {Status} status */
function draw(root, lab, status) {
  const tip = say("user_code.button_tip");
  const remark = isAway(lab) ? say("user_code.not_shown") : warning(status);
  const button = el(
    "button",
    { class: "quiet", "data-tip": tip, onclick: () => openModelDialog(lab, status) },
    el("code", {}, status.file ?? status.name),
    remark && el("strong", {}, remark),
  );
  root.replaceChildren(button);
}

/** @param {Lab} lab  @param {Status} status */
async function sayItWasLeft(lab, { file, name }) {
  await lab.settled(); // Until then the sidebar may put up a notice of its own.
  const text = say("user_code.left", { name: file ?? name });
  const action = { label: say("user_code.go_back"), run: () => lab.start({ "data.name": "own" }) };
  lab.store.set({ notice: { text, action, holds: () => isAway(lab) } });
}

/** The run starts again, since the save may have changed the weights. @param {Lab} lab  @param {Status} status */
function reload(lab, { file = "", error }) {
  if (error) {
    const text = say("user_code.reload_failed", { error });
    return lab.store.set({ notice: { text, tone: "error" } });
  }
  lab.store.set({ notice: { text: say("user_code.reloaded", { file }) } });
  const { moment, state } = lab;
  // A run that a lesson has just handed back isn't on screen yet, but its history is.
  const asked = state.starting ?? (moment && askedAt(moment.history, moment.step));
  if (asked?.["data.name"] !== "own") return;
  const { cursor } = state;
  lab.pause();
  lab.start(asked);
  lab.goToStage(cursor);
}

/** @param {HTMLElement} root  @param {Lab} lab */
export async function mountModel(root, lab) {
  await loadStyle(new URL("./user-code.css", import.meta.url));
  let known = /** @type {Status | null} */ (null);
  lab.store.watch(
    () => isAway(lab),
    (away) => {
      if (!known) return;
      draw(root, lab, known);
      if (away && !pageKeys().has("lesson")) sayItWasLeft(lab, known);
    },
  );
  while (!known || known.file) {
    /** @type {Status | null} */
    const status = document.hidden
      ? null
      : await whileRunning(lab.store, known?.file, fetchStatus());
    if (status && (!known || status.version !== known.version)) {
      draw(root, lab, status);
      if (known || status.error) {
        await outOfLessons(lab);
        reload(lab, status);
      }
      known = status;
    }
    await sleep(POLL_MS, new AbortController().signal);
  }
}
