/** The Prediction card: the regions under the data, and the keys to them. */
/** @import {Lab, Scene} from "../core/types.js" */
/** @import {DisplayStore} from "./canvases.js" */
/** @import {Tool} from "./pointer.js" */
import { el } from "../core/dom.js";
import { percent } from "../core/format.js";
import { paragraph, say } from "../core/messages.js";
import { onThemeChange, palette } from "../core/palette.js";
import { Store } from "../core/store.js";
import { shapeOf } from "../core/tensors.js";
import { enlargeButton, withStyle } from "./lazy.js";
import { colourKeys, key } from "./legend.js";
import { nextPicture } from "./overlays.js";
import { planeCanvases } from "./canvases.js";
import { mountPointing, probeTool } from "./pointer.js";

/** @param {Lab} lab  @returns {import("./card.js").View} */
export function prediction(lab) {
  const off = { hard: false, test: false };
  /** @type {DisplayStore} */
  const display = new Store({ side: 0, colours: palette(), pending: [], cursor: null, ...off });
  onThemeChange(() => display.set({ colours: palette() }));

  const how = say("views.probe_tip");
  const words = { "aria-label": paragraph(say("views.plane"), how), "data-tip": how };
  const attributes = { class: "plane", role: "application", tabindex: 0, ...words };
  const area = el("div", attributes, ...planeCanvases(lab, display));
  new ResizeObserver(() => display.set({ side: area.clientWidth })).observe(area);

  const [brushes, note] = [el("div", { class: "brushes" }), el("p", { class: "note" })];
  const content = el("div", { class: "prediction" });
  const title = el("h2", {}, say("views.prediction"));
  const large = enlargeButton(lab, say("views.prediction"), content);
  const header = el("header", {}, title, ...switches(lab, display), large);
  content.append(header, area, el("div", { class: "keys" }, legend(lab, display), note, brushes));

  lab.store.watch(
    (state) => state.scene,
    (scene, { run }) => (note.textContent = scene ? caveats(scene, !!run?.spec.data.table) : ""),
  );
  const probe = probeTool(lab);
  /** @type {Promise<Tool | void> | undefined} */
  let painter;
  const failed = () => {
    painter = undefined;
    const text = say("core.part_not_loaded");
    const holds = () => !lab.state.painting;
    lab.store.set({ painting: false, notice: { text, tone: "error", holds } });
  };
  lab.store.watch(
    (state) => state.painting,
    (painting) => {
      area.classList.toggle("painting", painting);
      area.dataset.tip = painting ? say("views.painting_tip") : how;
      if (painting)
        painter ??= withStyle(import("./painting.js")).then(
          (code) => code.painter(lab, display, brushes),
          failed,
        );
    },
  );
  mountPointing(lab, display, area, async (point, first) => {
    (lab.state.painting ? await painter : probe)?.(point, first);
  });
  // Off the page the plane has no size, and so draws nothing.
  return { node: el("div", {}, content), start: () => () => display.set({ side: 0 }) };
}

/** @param {Lab} lab  @param {DisplayStore} display */
function switches(lab, display) {
  /** @param {"test" | "hard"} name  @param {string} text  @param {string} tip */
  const chip = (name, text, tip) => {
    const onclick = () => display.set({ [name]: !display.state[name] });
    const button = el("button", { class: "chip", "data-tip": tip, onclick }, text);
    display.watch(
      (options) => options[name],
      (on) => (button.ariaPressed = String(on)),
    );
    return button;
  };
  const test = chip("test", say("views.test_points"), say("views.test_points_tip"));
  const hard = chip("hard", say("views.hard"), say("views.hard_tip"));
  lab.store.watch(
    (state) => state.scene,
    (scene) => {
      test.hidden = !scene?.test.rows;
      hard.hidden = scene?.task !== "classification";
    },
  );
  return [test, hard];
}

/** @param {Lab} lab  @param {DisplayStore} display */
function legend(lab, display) {
  const [colours, marks] = [el("ul", { class: "legend" }), el("ul", { class: "legend marks" })];
  const batch = key("ring", say("views.key_batch"), say("views.key_batch_tip"));
  const sample = key("ring bold", say("views.key_sample"), say("views.key_sample_tip"));
  const probe = key("cross", say("views.key_probe"), say("views.key_probe_tip"));
  const test = key("hollow", say("views.key_test"), say("views.key_test_tip"));
  const next = key("stroke dashed ink", say("views.key_next"), say("views.key_next_tip"));
  marks.append(batch, sample, probe, test, next);
  const showColours = () => {
    const { scene } = lab.state;
    colours.replaceChildren(...(scene ? colourKeys(scene) : []));
  };
  const showMarks = () => {
    const { state } = lab;
    batch.hidden = state.painting;
    sample.hidden = state.painting || !!state.probe;
    probe.hidden = !state.probe;
    test.hidden = !display.state.test || !state.scene?.test.rows;
    next.hidden = !nextPicture(state);
  };
  lab.store.watch((state) => state.scene, showColours);
  display.watch((options) => options.colours, showColours);
  lab.store.watch((s) => [s.scene, s.painting, s.probe, s.trace, s.cursor], showMarks);
  display.watch((options) => options.test, showMarks);
  return el("div", {}, colours, marks);
}

/** What the picture leaves out. @param {Scene} scene  @param {boolean} standardised */
function caveats({ plane, input_names: inputs, output_names: outputs, task, train }, standardised) {
  const [drawn] = shapeOf(train.points);
  const sentences = [
    plane.kind === "components" &&
      say("views.projected", { inputs: inputs.length, share: percent(plane.captured) }),
    task === "regression" &&
      outputs.length > 1 &&
      say("views.first_target", { target: outputs[0] }),
    standardised && say("views.standardised"),
    drawn < train.rows && say("views.points_drawn", { drawn, rows: train.rows }),
  ];
  return paragraph(...sentences);
}
