/** The reply to `choices`, which is written into the page so that the first screen needn't wait. */
import { written } from "./language.js";

/** @type {import("./replies.js").Choices} */
export const choices = written("choices");

/** @type {Record<string, {name: string, label: string}[]>} */
const MENUS = {
  "data.name": choices.datasets,
  "data.features": choices.features,
  "net.activation": choices.activations,
  "net.layers": [...choices.layers, ...choices.activations],
  "net.loss": choices.losses,
  "net.init": choices.inits,
  "train.optimizer": choices.optimizers,
  "train.schedule": choices.schedules,
};

/** What the sidebar calls a setting's value, if it offers it. @param {string} path  @param {unknown} name */
export const choiceLabel = (path, name) => MENUS[path]?.find((each) => each.name === name)?.label;
