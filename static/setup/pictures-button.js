/** The button that opens a folder of pictures. */
/** @import {Form} from "./form.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { chooseFolder } from "../tables/picker.js";
import { part } from "./form.js";

/** With images it stands in place of Draw points, and otherwise among the other data.
 * @param {Form} form  @param {boolean} withImages */
export function picturesButton(form, withImages) {
  const attributes = { "data-tip": say("setup.own_pictures_tip"), onclick: chooseFolder };
  const button = el("button", attributes, say("setup.own_pictures"));
  form.watch((_, { scene }) => (button.hidden = !!scene?.image !== withImages));
  return part("file", button);
}
