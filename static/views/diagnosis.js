/** Shows the server's diagnosis of the run, and carries out its cure. */
/** @import {Cure, Finding} from "../core/replies.js" */
/** @import {Lab, Run, State} from "../core/types.js" */
import { call } from "../core/call.js";
import { byId, el, setText } from "../core/dom.js";
import { firstStep } from "../core/history.js";
import { say } from "../core/messages.js";
import { keepsRun, merged, setting } from "../core/settings.js";
import { poll } from "./refresh.js";

const EVERY_MS = 1000;

/**
 * @param {State & {run: Run}} state  @param {string[]} showing  @param {AbortSignal} signal
 * @returns {Promise<Finding[]>}
 */
async function diagnose({ run, history, stopped }, showing, signal) {
  if (!history || (!run.step && !stopped)) return [];
  const { step, rate, train_loss, test_loss } = history.curves;
  const changed = history.changes.findLast((change) => change.step <= run.step)?.step;
  const tested = test_loss?.length === step.length && { test_loss };
  const past = { step, rate, train_loss, ...tested, changed, showing };
  return (await call("diagnose", { run, past }, { signal })).findings;
}

/** A run that was playing goes on playing. @param {Lab} lab  @param {Cure} cure */
async function apply(lab, { settings, back_to: step }) {
  const { playing, history } = lab.state;
  if (step === null || !history) return lab.set(settings);
  if (step <= firstStep(history)) return lab.start(merged(lab.asked, settings));
  // Whatever else was chosen since then, such as painted points, comes back too.
  const chosen = Object.entries(lab.asked).filter(([path]) => keepsRun(path));
  // Opening the moment, unlike travelling to it, lets Undo come back here.
  lab.open({ history, step, cursor: 0 });
  const then = await lab.settled();
  if (then.run?.step !== step || then.history?.spec !== history.spec) return;
  const later = chosen.filter(([path, value]) => String(value) !== String(setting(then, path)));
  lab.set({ ...settings, ...Object.fromEntries(later), ...settings });
  if (playing) lab.play();
}

/** @param {Lab} lab */
export function mountDiagnosis(lab) {
  const root = byId("diagnosis");
  /** @type {Finding[]} */
  let findings = [];
  /** @type {string[]} */
  let showing = [];
  /** The faults that the user has waved away, for this run. @type {Set<string>} */
  const dismissed = new Set();
  const leading = () => findings.find(({ fault }) => !dismissed.has(fault));

  const [title, evidence, meaning] = [el("h2"), el("span"), el("span", { class: "meaning" })];
  const announcer = el("p", { class: "for-screen-readers", role: "status" });
  const cure = el("button", { class: "primary" });
  cure.addEventListener("click", () => {
    const chosen = leading()?.cure;
    if (chosen) apply(lab, chosen);
  });
  const onclick = () => {
    for (const { fault } of findings) dismissed.add(fault);
    draw();
  };
  const words = {
    "aria-label": say("views.hide_diagnosis"),
    "data-tip": say("views.hide_diagnosis_tip"),
  };
  const header = el("header", {}, title, el("button", { class: "quiet", ...words, onclick }, "✕"));
  root.classList.add("card");
  root.append(header, el("p", {}, evidence, " ", meaning), cure);
  root.after(announcer);

  function draw() {
    const finding = leading();
    root.hidden = !finding;
    setText(announcer, finding?.title ?? "");
    if (!finding) return;
    root.dataset.fault = finding.fault;
    setText(title, finding.title);
    setText(evidence, finding.evidence);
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
    ask: (state, signal) => diagnose(state, showing, signal),
    show: (answer) => {
      findings = answer ?? [];
      showing = findings.map(({ fault }) => fault);
      showOutdated(false);
      draw();
    },
    outdated: ({ starting, travelling }) => {
      showOutdated(true);
      if (starting || travelling !== null) showing = [];
      if (!starting) return;
      findings = [];
      dismissed.clear();
      draw();
    },
  });
}
