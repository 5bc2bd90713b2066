/** The user's own model, on a server that `show` started. Any other page loads no more of this. */
/** @import {Lab} from "../core/types.js" */
import { byId } from "../core/dom.js";

/** @param {Lab} lab */
export function mountUserCode(lab) {
  const root = byId("own-model");
  if (!root.hasAttribute("data-showing")) return;
  if (!location.hash) history.replaceState(history.state, "", "#data.name=own");
  import("./model.js").then(({ mountModel }) => mountModel(root, lab));
}
