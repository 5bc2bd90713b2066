/**
 * The preview beside the Update stage, and the Compare page, whose code comes when it is opened.
 */
/** @import {Lab} from "../core/types.js" */
import { byId } from "../core/dom.js";
import { say } from "../core/messages.js";
import { mountPreview } from "./preview.js";

/** @param {Lab} lab */
export function mountCompare(lab) {
  /** @type {Promise<ReturnType<typeof import("./page.js").mountPage> | void> | undefined} */
  let page;
  const failed = () => {
    page = undefined;
    byId("compare").textContent = say("core.part_not_loaded");
  };
  const load = () => (page ??= import("./page.js").then((code) => code.mountPage(lab), failed));
  lab.store.watch(
    (state) => state.page === "compare",
    (shown) => shown && load(),
  );
  mountPreview(lab, async () => {
    (await load())?.sweep();
    lab.store.set({ page: "compare" });
  });
}
