/** The panel under the diagram, which explains the present stage. */
/** @import {Lab, State} from "../core/types.js" */
import { byId, el, loadStyle, setText } from "../core/dom.js";
import { tabs } from "../core/fields.js";
import { currentStage } from "../core/stages.js";
import { editor, iconButton, undoButtons } from "./editor.js";
import { link } from "./explain.js";
import { printed } from "./lines.js";
import { Panel, racing } from "./panel.js";

const TABS = [
  { name: "explain", label: "Explain", tip: "This stage's formula, worked with real numbers." },
  { name: "chain", label: "Chain rule", tip: "Every path from one weight to the loss." },
  { name: "matrices", label: "Matrices", tip: "This stage for the whole batch at once." },
  { name: "code", label: "Code", tip: "The Python that ran, with its variables' values." },
  { name: "check", label: "Check", tip: "Test the gradients by nudging each number." },
];

/** @type {(name: string) => void} */
let select = () => {};

/** Show one of the tabs, by its name. @param {string} name */
export const openTab = (name) => select(name);

/** @param {State} state */
const titleOf = (state) => (racing(state) ? "Training" : (currentStage(state)?.title ?? "Batch"));

/** @param {Lab} lab */
export function mountInspect(lab) {
  const { store } = lab;
  loadStyle(new URL("./inspect.css", import.meta.url));
  const spoken = el("p", { class: "for-screen-readers", role: "status", id: "announcer" });
  const hint = el("span", { class: "note hint" }, "Pick any number to see its working.");
  const retrace = iconButton("↩", "Return", "Return to where you followed a link from.", () => {
    const source = panel.trail.pop();
    if (source) panel.follow(source, false);
    if (retrace.hidden) panel.node.focus();
  });
  const panel = new Panel(lab, openTab, () => {
    retrace.hidden = !panel.trail.length;
    hint.hidden = !!lab.state.pick || racing(lab.state);
    setText(spoken, announcement(lab.state, panel.node));
  });
  const row = tabs("Ways to look at it", TABS, panel.node, (name) => panel.show(name));
  select = row.select;
  const tools = el("div", { class: "tools" }, row.node, ...undoButtons(lab), enlarger());
  byId("stage").after(retrace, hint, editor(lab), tools);
  byId("explain").append(probeNote(lab), panel.node, spoken);
  select("explain");

  store.watch(titleOf, (title) => setText(byId("stage"), title));
  store.watch(
    (state) => {
      const { trace, scene, cursor, sample, pick, probe, page, settled } = state;
      return racing(state)
        ? [scene]
        : [trace, scene, cursor, sample, pick, probe, page, !trace && settled];
    },
    () => panel.takeIn(),
  );
  mountBreakpointButton(lab);
}

/**
 * The stage's name, its sentence and its first worked line.
 * @param {State} state  @param {HTMLElement} body
 */
function announcement(state, body) {
  const [sentence, name, result] = [".sentence", ".line .name", ".line .result"].map(
    (selector) => body.querySelector(selector)?.textContent,
  );
  return `${titleOf(state)}. ${sentence ?? ""} ${result ? `${name} is ${result}.` : ""}`;
}

function enlarger() {
  const button = iconButton(
    "⤢",
    "Enlarge",
    "Give this panel the diagram's room, or give it back.",
    () => {
      button.ariaPressed = String(byId("bench").classList.toggle("enlarged"));
    },
  );
  button.ariaPressed = "false";
  return button;
}

/** Says that a probe stands in for the batch, and fetches the code for probes. @param {Lab} lab */
function probeNote(lab) {
  const text = el("span");
  const leave = link("Leave the probe", "Show the batch again (Escape).", () =>
    lab.store.set({ probe: null }),
  );
  const node = el("p", { class: "note probing" }, text, leave);
  lab.store.watch(
    (state) => state.probe?.point,
    (point) => {
      node.hidden = !point;
      if (!point) return;
      const place = point.map((value) => printed(value, 3)).join(", ");
      setText(text, `Probing (${place}). It has no target, so no loss and no gradients. `);
      import("./probe.js").then(({ followProbe }) => followProbe(lab));
    },
  );
  return node;
}

/** @param {Lab} lab */
function mountBreakpointButton(lab) {
  const onclick = async () => (await import("./breakpoints.js")).chooseBreakpoint(lab);
  const tip = "Set a breakpoint: train until an epoch, a loss or a gradient's size, then stop.";
  const button = el("button", { "data-tip": tip, "aria-haspopup": "dialog", onclick }, "Until…");
  byId("breakpoints").append(button);
  lab.store.watch(
    (state) => !!state.until,
    (armed) => {
      button.classList.toggle("armed", armed);
      button.ariaLabel = armed ? "Until… (a breakpoint is set)" : null;
    },
  );
}
