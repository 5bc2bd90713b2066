/** The preview beside the Update stage, and the Compare page, whose code comes when it is opened. */
/** @import {Lab} from "../core/types.js" */
import { mountPreview } from "./preview.js";

/** @param {Lab} lab */
export function mountCompare(lab) {
  /** @type {Promise<ReturnType<typeof import("./page.js").mountPage>> | undefined} */
  let page;
  const load = () => (page ??= import("./page.js").then(({ mountPage }) => mountPage(lab)));
  lab.store.watch(
    (state) => state.page === "compare",
    (shown) => shown && load(),
  );
  mountPreview(lab, async () => {
    (await load()).sweep();
    lab.store.set({ page: "compare" });
  });
}
