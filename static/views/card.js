/** The card of training views, which shows one at a time and fetches each when it is chosen. */
/** @import {Lab, Scene} from "../core/types.js" */
import { byId, el } from "../core/dom.js";
import { gradientBars } from "./gradients.js";
import { enlargeButton, styled } from "./later.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} node
 * @property {() => () => void} start Keeps it up to date, until what it returns is called.
 *
 * @typedef {object} Choice
 * @property {string} label
 * @property {(lab: Lab) => View | Promise<View>} make
 * @property {(scene: Scene) => boolean} [suits]
 */

/** @param {Scene} scene */
const classified = (scene) => scene.task === "classification";
/** @param {Scene} scene */
const layered = (scene) => scene.layers.length > 1;
/** @param {string} name  @returns {Choice["make"]} */
const overTime = (name) => async (lab) =>
  (await styled(import("./over-time.js"))).overTime(lab, name);

/** @type {Record<string, Choice>} */
const VIEWS = {
  gradients: { label: "Gradient size", make: gradientBars },
  accuracy: { label: "Accuracy over time", make: overTime("accuracy"), suits: classified },
  confusion: {
    label: "Confusion matrix",
    make: async (lab) => (await styled(import("./confusion.js"))).confusion(lab),
    suits: classified,
  },
  fit: {
    label: "Predicted against true",
    make: async (lab) => (await styled(import("./fit.js"))).fit(lab),
    suits: (scene) => !classified(scene),
  },
  gradient_size: { label: "Gradients over time", make: overTime("gradient_size") },
  spread: { label: "Activation spread", make: overTime("spread"), suits: layered },
  flat: { label: "Dead and saturated neurons", make: overTime("flat"), suits: layered },
  bending: {
    label: "How layers bend the grid",
    make: async (lab) => (await styled(import("./bending.js"))).bending(lab),
  },
};

/** @param {Lab} lab */
export function mountCard(lab) {
  const tip = "Choose what this card shows about training.";
  const onchange = () => show(menu.value);
  const menu = el("select", { "aria-label": "Training view", "data-tip": tip, onchange });
  const [content, body] = [el("div", { class: "views" }), el("div", { class: "view" })];
  content.append(el("header", {}, menu, enlargeButton(lab, "Training views", content)), body);
  byId("views").append(content);

  /** @type {Map<string, View>} */
  const made = new Map();
  let [shown, stop] = ["", () => {}];
  /** @param {string} name */
  async function show(name) {
    if (name === shown) return;
    shown = name;
    try {
      const view = made.get(name) ?? (await VIEWS[name].make(lab));
      made.set(name, view);
      if (name !== shown) return;
      stop();
      body.replaceChildren(view.node);
      stop = view.start();
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      shown = "";
      body.replaceChildren(el("p", { class: "note" }, `This view didn't load: ${error.message}`));
    }
  }

  lab.store.watch(
    ({ scene }) => [scene?.task, scene && layered(scene)],
    (_, { scene }) => {
      const names = Object.keys(VIEWS).filter(
        (name) => scene && (VIEWS[name].suits?.(scene) ?? true),
      );
      menu.replaceChildren(
        ...names.map((name) => el("option", { value: name }, VIEWS[name].label)),
      );
      if (scene) show((menu.value = names.includes(shown) ? shown : names[0]));
    },
  );
}
