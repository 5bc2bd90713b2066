/** The panel under the diagram, which explains the present stage. */
/** @import {Lab} from "../core/types.js" */
import { byId, setText } from "../core/dom.js";
import { currentStage } from "../core/stages.js";

/** @param {Lab} lab */
export function mountInspect({ store }) {
  store.watch(currentStage, (stage) => setText(byId("stage"), stage?.title ?? "Batch"));
}
