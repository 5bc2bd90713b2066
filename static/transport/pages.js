/** The links between pages, and the bars at the top that every page must fit under. */
/** @import {Lab, State} from "../core/types.js" */
import { byId } from "../core/dom.js";
import { focusInView } from "../core/scroll.js";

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
  mountSkipLink(store);
  for (const id of ["masthead", "transport"]) publishHeight(byId(id));
}

/** @param {Lab["store"]} store */
function mountSkipLink(store) {
  byId("skip").addEventListener("click", (event) => {
    event.preventDefault(); // The address's fragment holds the set-up.
    if (store.state.page === "compare") store.set({ page: "network" });
    const tab = byId("explain").querySelector("[role=tab][aria-selected=true]");
    if (tab instanceof HTMLElement) focusInView(tab);
  });
}

/** A bar wraps by its words' lengths, so style sheets are told its height. @param {HTMLElement} bar */
function publishHeight(bar) {
  const { style } = document.documentElement;
  new ResizeObserver(() => style.setProperty(`--${bar.id}`, `${bar.offsetHeight}px`)).observe(bar);
}
