/** The panel under the diagram, which explains the present stage. */
/** @import {Lab, State} from "../core/types.js" */
import { byId, el, loadStyle, setText } from "../core/dom.js";
import { tabs } from "../core/fields.js";
import { say } from "../core/messages.js";
import { currentStage } from "../core/stages.js";
import { probedStage } from "./explain.js";
import { link } from "./nodes.js";
import { Panel, isPlayingFast } from "./panel.js";
import { paramEditor, iconButton, undoButtons } from "./param-editor.js";
import { printed } from "./worked-line.js";

const TABS = ["explain", "chain", "matrices", "graph", "code", "check"];

/** @type {(name: string) => void} */
let select = () => {};

/** Show one of the tabs, by its name. @param {string} name */
export const openTab = (name) => select(name);

/** @param {State} state */
function titleOf(state) {
  const { scene, probe, pick } = state;
  if (isPlayingFast(state)) return say("inspect.title_training");
  if (!scene || !probe?.pass) return currentStage(state)?.title ?? say("inspect.title_batch");
  const { phase, title } = probedStage(scene, pick);
  return phase === "batch" ? say("inspect.title_probe") : title;
}

/** @param {Lab} lab */
export function mountInspect(lab) {
  const { store } = lab;
  loadStyle(new URL("./inspect.css", import.meta.url));
  const spoken = el("p", { class: "for-screen-readers", role: "status", id: "announcer" });
  const hint = el("span", { class: "note hint" }, say("inspect.pick_hint"));
  const returnButton = iconButton(
    "↩",
    say("inspect.return_label"),
    say("inspect.return_tip"),
    () => {
      const source = panel.visited.pop();
      if (source) panel.follow(source, false);
      if (returnButton.hidden) panel.node.focus();
    },
  );
  const panel = new Panel(lab, openTab, () => {
    returnButton.hidden = !panel.visited.length;
    hint.hidden = !!lab.state.pick || isPlayingFast(lab.state);
    setText(spoken, announcement(lab.state, panel.node));
  });
  const items = TABS.map((name) => ({
    name,
    label: say(`inspect.tab_${name}`),
    tip: say(`inspect.tab_tip_${name}`),
  }));
  const row = tabs(say("inspect.tabs"), items, panel.node, (name) => {
    store.set({ tab: name });
    panel.show(name);
  });
  select = row.select;
  const tools = el("div", { class: "tools" }, row.node, ...undoButtons(lab), enlargeButton());
  byId("stage").after(returnButton, hint, tools);
  byId("explain").append(probeNote(lab), panel.node, paramEditor(lab), spoken);
  select("explain");

  store.watch(titleOf, (title) => setText(byId("stage"), title));
  store.watch(
    (state) => {
      const { trace, scene, cursor, sample, pick, probe, page, settled } = state;
      return isPlayingFast(state)
        ? [scene]
        : [trace, scene, cursor, sample, pick, probe, page, !trace && settled];
    },
    () => panel.update(),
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
  const stage = { title: titleOf(state), sentence: sentence ?? "" };
  return name && result
    ? say("inspect.spoken_stage_and_result", { ...stage, name, result })
    : say("inspect.spoken_stage", stage);
}

function enlargeButton() {
  const button = iconButton("⤢", say("inspect.enlarge"), say("inspect.enlarge_tip"), () => {
    button.ariaPressed = String(byId("bench").classList.toggle("enlarged"));
  });
  button.ariaPressed = "false";
  return button;
}

/** Says that a probe stands in for the batch, and fetches the code for probes. @param {Lab} lab */
function probeNote(lab) {
  const text = el("span");
  const leave = link(say("inspect.leave_probe"), say("inspect.leave_probe_tip"), () =>
    lab.store.set({ probe: null }),
  );
  const node = el("p", { class: "note probing" }, text, " ", leave);
  lab.store.watch(
    ({ probe }) => [probe?.point, probe?.x],
    ([point, x]) => {
      node.hidden = !point && !x;
      if (node.hidden) return;
      const place = point?.map((value) => printed(value, 3)).join(", ");
      setText(
        text,
        place ? say("inspect.probing", { point: place }) : say("inspect.probing_input"),
      );
      import("./probe.js").then(({ followProbe }) => followProbe(lab));
    },
  );
  return node;
}

/** @param {Lab} lab */
function mountBreakpointButton(lab) {
  const onclick = async () => (await import("./breakpoints.js")).chooseBreakpoint(lab);
  const tip = say("inspect.until_tip");
  const button = el(
    "button",
    { "data-tip": tip, "aria-haspopup": "dialog", onclick },
    say("inspect.until"),
  );
  byId("breakpoints").append(button);
  lab.store.watch(
    (state) => !!state.until,
    (armed) => {
      button.classList.toggle("armed", armed);
      button.ariaLabel = armed ? say("inspect.until_set") : null;
    },
  );
}
