/** Shows the server's diagnosis of the run, and carries out its cure. */
/** @import {Cure, Finding, Trial} from "../core/replies.js" */
/** @import {Change, History, Lab, Run, State} from "../core/types.js" */
import { call } from "../core/call.js";
import { byId, el, setText, withCode } from "../core/dom.js";
import { firstStep } from "../core/history.js";
import { say, spaced } from "../core/messages.js";
import { keepsRun, merged, setting } from "../core/settings.js";
import { poll } from "./refresh.js";

const EVERY_MS = 1000;

/**
 * The trials of the last answer, by the change that they followed, or by the spec if there was none.
 * @type {WeakMap<Change | History["spec"], Trial[]>}
 */
const knownTrials = new WeakMap();

/**
 * @param {State & {run: Run}} state  @param {Finding | null} shown  @param {AbortSignal} signal
 * @returns {Promise<Finding[]>}
 */
async function diagnose({ run, history, stopped }, shown, signal) {
  if (!history || (!run.step && !stopped)) return [];
  const { step, rate, train_loss, test_loss } = history.curves;
  const change = history.changes.findLast((each) => each.step <= run.step);
  const tested = test_loss?.length === step.length && { test_loss };
  const said = {
    showing: shown ? [shown.fault] : [],
    trials: knownTrials.get(change ?? history.spec),
  };
  const past = { step, rate, train_loss, ...tested, changed: change?.step, ...said };
  const { findings, trials } = await call("diagnose", { run, past }, { signal });
  knownTrials.set(change ?? history.spec, trials);
  return findings;
}

/** What a user waves away: its symptom may change while it stays. @param {Finding} finding */
const kindOf = ({ cause, fault }) => cause ?? fault;

/** A run that was playing goes on, unless the cure is to stop early.
 * @param {Lab} lab  @param {Cure} cure */
async function apply(lab, { settings, back_to: step, kept_rate: rate }) {
  const { playing, history } = lab.state;
  if (step === null || !history) return lab.set(settings);
  if (step <= firstStep(history)) {
    const pairs = Object.entries(settings).map(([path, value]) => [path, value ?? undefined]);
    const kept = typeof rate === "number" && { "train.lr": rate };
    return lab.start(merged(lab.asked, { ...kept, ...Object.fromEntries(pairs) }));
  }
  // Whatever else was chosen since then, such as painted points, comes back too.
  const chosen = Object.entries(lab.asked).filter(([path]) => keepsRun(path));
  // Opening the moment, unlike travelling to it, lets Undo come back here.
  lab.open({ history, step, cursor: 0 });
  const then = await lab.settled();
  if (then.run?.step !== step || then.history?.spec !== history.spec) return;
  const later = chosen.filter(([path, value]) => String(value) !== String(setting(then, path)));
  lab.set({ ...settings, ...Object.fromEntries(later), ...settings });
  if (playing && Object.keys(settings).length) lab.play();
}

/** @param {Lab} lab */
export function mountDiagnosis(lab) {
  const root = byId("diagnosis");
  /** @type {Finding | null} */
  let found = null;
  /** Whether `found` is of this stretch of the run, so that it may stay on less evidence. */
  let continues = false;
  /** @type {string | null} */
  let dismissed = null;
  const leading = () => (found && kindOf(found) !== dismissed ? found : null);

  const [title, evidence, meaning] = [el("h2"), el("span"), el("span", { class: "meaning" })];
  const announcer = el("p", { class: "for-screen-readers", role: "status" });
  const cure = el("button", { class: "primary" });
  cure.addEventListener("click", () => {
    const chosen = leading()?.cure;
    if (chosen) apply(lab, chosen);
  });
  const onclick = () => {
    dismissed = found && kindOf(found);
    draw();
  };
  const words = {
    "aria-label": say("views.hide_diagnosis"),
    "data-tip": say("views.hide_diagnosis_tip"),
  };
  const header = el("header", {}, title, el("button", { class: "quiet", ...words, onclick }, "✕"));
  root.classList.add("card");
  root.append(header, el("p", {}, evidence, meaning), cure);
  root.after(announcer);

  function draw() {
    const finding = leading();
    root.hidden = !finding;
    setText(announcer, finding?.title ?? "");
    if (!finding) return;
    root.dataset.fault = finding.fault;
    setText(title, finding.title);
    if (evidence.dataset.text !== finding.evidence) {
      evidence.dataset.text = finding.evidence;
      evidence.replaceChildren(...withCode(spaced(finding.evidence)));
    }
    setText(meaning, finding.meaning);
    setText(cure, finding.cure?.label ?? "");
    [title.dataset.tip, cure.dataset.tip] = [finding.meaning, finding.cure?.about];
    cure.hidden = !finding.cure;
  }

  /** @param {boolean} outdated */
  function showOutdated(outdated) {
    cure.disabled = outdated;
    root.classList.toggle("outdated", outdated);
  }

  poll(lab, {
    everyMs: EVERY_MS,
    ask: (state, signal) => diagnose(state, continues ? found : null, signal),
    show: (answer) => {
      [found, continues] = [answer?.[0] ?? null, true];
      // A fault that comes back after it has gone is news again.
      if (answer && !found) dismissed = null;
      showOutdated(false);
      draw();
    },
    outdated: ({ starting, travelling }) => {
      showOutdated(true);
      if (travelling !== null) continues = false;
      if (starting) forget();
    },
  });
  // Reset keeps the first weights, so it starts nothing: it only goes back to update 0.
  lab.store.watch(({ history, travelling }) => [history?.spec, travelling === 0], forget);

  function forget() {
    [found, dismissed] = [null, null];
    draw();
  }
}
