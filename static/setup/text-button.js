/** The way to the user's own text. */
/** @import {Form} from "./form.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { part } from "./form.js";

/** It is in plain view while the data is text, and otherwise among the other data.
 * @param {Form} form  @param {boolean} forText */
export function textButton(form, forText) {
  const onclick = async () => (await import("./own-text.js")).askForText(form);
  const button = el("button", { "data-tip": say("text.own_tip"), onclick }, say("text.own_button"));
  form.watch((_, { scene }) => (button.hidden = !!scene?.text !== forText));
  return part("file", button);
}
