/** The card of training views, which shows one at a time and fetches each when it is chosen. */
/** @import {Lab, Scene} from "../core/types.js" */
import { byId, el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { carried } from "../files/carried.js";
import { gradientBars } from "./gradients.js";
import { enlargeButton, oneAtATime, withStyle } from "./lazy.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} node
 * @property {() => () => void} start Keeps it up to date, until what it returns is called.
 *
 * @typedef {object} Choice
 * @property {(lab: Lab) => View | Promise<View>} make
 * @property {(scene: Scene) => boolean} [suits]
 */

/** @param {Scene} scene */
const isClassification = (scene) => scene.task === "classification";
/** @param {Scene} scene */
const hasActivations = (scene) => scene.layers.some((layer) => layer.activation);
/** @param {string} name  @returns {Choice["make"]} */
const overTime = (name) => async (lab) =>
  (await withStyle(import("./over-time.js"))).overTime(lab, name);

/** @type {Record<string, Choice>} */
const VIEWS = {
  gradients: { make: gradientBars },
  word_map: {
    make: async (lab) => (await import("./text.js")).wordMap(lab),
    suits: ({ text }) => !!text && text.predicts !== "middle",
  },
  accuracy: { make: overTime("accuracy"), suits: isClassification },
  confusion: {
    make: async (lab) => (await withStyle(import("./confusion.js"))).confusion(lab),
    suits: (scene) => isClassification(scene) && !scene.text,
  },
  fit: {
    make: async (lab) => (await withStyle(import("./fit.js"))).fit(lab),
    suits: (scene) => !isClassification(scene),
  },
  gradient_size: { make: overTime("gradient_size") },
  spread: { make: overTime("spread"), suits: hasActivations },
  flat: { make: overTime("flat"), suits: hasActivations },
  bending: {
    make: async (lab) => (await withStyle(import("./bending.js"))).bending(lab),
    suits: (scene) => !scene.text && !scene.image,
  },
};

/** @param {Scene | null} scene */
const viewsFor = (scene) =>
  Object.keys(VIEWS).filter((name) => scene && (VIEWS[name].suits?.(scene) ?? true));

/** @param {Lab} lab */
export function mountCard(lab) {
  const tip = say("views.menu_tip");
  const onchange = () => show(menu.value);
  const menu = el("select", { "aria-label": say("views.menu"), "data-tip": tip, onchange });
  const [content, body] = [el("div", { class: "views" }), el("div", { class: "view" })];
  content.append(
    el("header", {}, menu, enlargeButton(lab, say("views.card_title"), content)),
    body,
  );
  byId("views").append(content);

  const show = oneAtATime(lab, VIEWS, body);
  const earlier = carried("views", () => menu.value) ?? "";
  lab.store.watch(
    ({ scene }) => String(viewsFor(scene)),
    (_, { scene }) => {
      const names = viewsFor(scene);
      // Until the user has chosen another, the first that suits the network is shown.
      const chosen = menu.selectedIndex > 0 ? menu.value : "";
      const shown = menu.options.length ? chosen : earlier;
      menu.replaceChildren(
        ...names.map((name) => el("option", { value: name }, say(`views.view_${name}`))),
      );
      if (scene) show((menu.value = names.includes(shown) ? shown : names[0]));
    },
  );
}
