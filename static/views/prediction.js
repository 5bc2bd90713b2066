/** The Prediction card: the regions under the data, and the keys to them. */
/** @import {Lab, Scene} from "../core/types.js" */
/** @import {Looks} from "./plane.js" */
/** @import {Tool} from "./pointing.js" */
import { byId, el } from "../core/dom.js";
import { percent, whole } from "../core/format.js";
import { onThemeChange, palette } from "../core/palette.js";
import { Store } from "../core/store.js";
import { shapeOf } from "../core/tensors.js";
import { enlargeButton, styled } from "./later.js";
import { colourKeys, key } from "./legend.js";
import { nextPicture } from "./marks.js";
import { planeCanvases } from "./plane.js";
import { mountPointing, prober } from "./pointing.js";

const HOW = "Click a spot to send it through the network, or use the arrow keys and Enter.";

/** @param {Lab} lab */
export function mountPrediction(lab) {
  const off = { hard: false, test: false, blank: false };
  /** @type {Looks} */
  const looks = new Store({ side: 0, colours: palette(), wet: [], cursor: null, ...off });
  onThemeChange(() => looks.set({ colours: palette() }));

  const words = { "aria-label": `Prediction over the inputs. ${HOW}`, "data-tip": HOW };
  const attributes = { class: "plane", role: "application", tabindex: 0, ...words };
  const area = el("div", attributes, ...planeCanvases(lab, looks));
  new ResizeObserver(() => looks.set({ side: area.clientWidth })).observe(area);

  const [brushes, note] = [el("div", { class: "brushes" }), el("p", { class: "note" })];
  const content = el("div", { class: "prediction" });
  const title = el("h2", {}, "Prediction");
  const large = enlargeButton(lab, "Prediction", content);
  const header = el("header", {}, title, ...switches(lab, looks), large);
  content.append(header, area, el("div", { class: "keys" }, legend(lab, looks), note, brushes));
  byId("prediction").append(content);

  lab.store.watch(
    (state) => state.scene,
    (scene, { run }) => (note.textContent = scene ? caveats(scene, !!run?.spec.data.table) : ""),
  );
  const probe = prober(lab);
  /** @type {Promise<Tool> | undefined} */
  let painter;
  lab.store.watch(
    (state) => state.painting,
    (painting) => {
      area.classList.toggle("painting", painting);
      area.dataset.tip = painting ? "Click or drag to paint, or use the arrows and Enter." : HOW;
      if (painting)
        painter ??= styled(import("./painting.js")).then((m) => m.painter(lab, looks, brushes));
    },
  );
  mountPointing(lab, looks, area, async (point, first) => {
    (lab.state.painting ? await painter : probe)?.(point, first);
  });
}

/** @param {Lab} lab  @param {Looks} looks */
function switches(lab, looks) {
  /** @param {"test" | "hard"} name  @param {string} text  @param {string} tip */
  const chip = (name, text, tip) => {
    const onclick = () => looks.set({ [name]: !looks.state[name] });
    const button = el("button", { class: "chip", "data-tip": tip, onclick }, text);
    looks.watch(
      (look) => look[name],
      (on) => (button.ariaPressed = String(on)),
    );
    return button;
  };
  const test = chip("test", "Test points", "Also show the points that training never sees.");
  const hard = chip("hard", "Hard", "Colour each spot by its likeliest class, with no blending.");
  lab.store.watch(
    (state) => state.scene,
    (scene) => {
      test.hidden = !scene?.test.rows;
      hard.hidden = scene?.task !== "classification";
    },
  );
  return [test, hard];
}

/** @param {Lab} lab  @param {Looks} looks */
function legend(lab, looks) {
  const [colours, marks] = [el("ul", { class: "legend" }), el("ul", { class: "legend marks" })];
  const batch = key("ring", "batch", "The points of this update's batch.");
  const sample = key("ring bold", "sample", "The point whose numbers the diagram shows.");
  const probe = key("cross", "probe", "Your point. Click it again to take it away.");
  const test = key("hollow", "test", "Points that training never sees are hollow.");
  const next = key("stroke dashed ink", "next", "Where this update will move the solid lines.");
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
    test.hidden = !looks.state.test || !state.scene?.test.rows;
    next.hidden = !nextPicture(state);
  };
  lab.store.watch((state) => state.scene, showColours);
  looks.watch((look) => look.colours, showColours);
  lab.store.watch((s) => [s.scene, s.painting, s.probe, s.trace, s.cursor], showMarks);
  looks.watch((look) => look.test, showMarks);
  return el("div", {}, colours, marks);
}

/** What the picture leaves out. @param {Scene} scene  @param {boolean} standardised */
function caveats({ plane, input_names: inputs, output_names: outputs, task, train }, standardised) {
  const [drawn] = shapeOf(train.points);
  const sentences = [
    plane.kind === "components" &&
      `A flat slice through ${whole(inputs.length)} inputs, showing ${percent(plane.captured)} ` +
        "of their variance. A point may be predicted unlike the ground under it.",
    task === "regression" && outputs.length > 1 && `It shows the first target, ${outputs[0]}.`,
    standardised && "Numbers are standardised.",
    drawn < train.rows && `${whole(drawn)} of ${whole(train.rows)} training points are drawn.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
