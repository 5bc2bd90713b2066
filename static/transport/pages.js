/** The links between pages. */
/** @import {Lab, State} from "../core/types.js" */
import { byId } from "../core/dom.js";

/** @param {Lab} lab */
export function mountPages({ store }) {
  const buttons = byId("pages").querySelectorAll("button");
  for (const button of buttons) {
    const page = /** @type {State["page"]} */ (button.dataset.page);
    button.addEventListener("click", () => store.set({ page }));
  }
  store.watch(
    (state) => state.page,
    (page) => {
      for (const button of buttons)
        button.ariaCurrent = button.dataset.page === page ? "page" : null;
      byId("settings").hidden = page === "lessons";
      byId("lesson").hidden = page !== "lessons";
      byId("compare").hidden = page !== "compare";
      byId("bench").hidden = byId("results").hidden = page === "compare";
    },
  );
}
