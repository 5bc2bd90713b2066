/** A short tour. Its card sits beside each part in turn, and the page stays usable throughout. */
import { byId, el, loadStyle, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { bringIntoView } from "../core/scroll.js";
import { float } from "../core/tips.js";

/** The ids of the parts of the page that it visits. */
const STOPS = ["network", "stepping", "explanation", "playing", "rate", "pages"];

export async function startTour(stop = 0) {
  await loadStyle(new URL("./tour.css", import.meta.url));
  if (document.getElementById("tour")) return;
  document.getElementById("tour-offer")?.remove();
  byId("pages").querySelector("button")?.click();
  new Tour().show(stop);
}

class Tour {
  #stop = 0;
  #ended = new AbortController();
  #text = el("p", { "aria-live": "polite" });
  #count = el("span", { class: "note" });
  #next = el("button", { class: "primary", onclick: () => this.show(this.#stop + 1) });
  #close = el("button", { class: "quiet", onclick: () => this.#end() }, say("lessons.tour_end"));
  #card = el(
    "section",
    { id: "tour", class: "card", "aria-label": say("lessons.tour") },
    this.#text,
    el("footer", {}, this.#count, this.#close, this.#next),
  );

  constructor() {
    const options = { signal: this.#ended.signal, capture: true };
    for (const type of ["resize", "scroll"]) addEventListener(type, () => this.#place(), options);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#end(), options);
    addEventListener("hashchange", () => this.#end(), options);
    byId("pages").addEventListener("click", () => this.#end(), options);
    document.body.append(this.#card);
  }

  get #part() {
    return byId(STOPS[this.#stop]);
  }

  /** @param {number} stop */
  show(stop) {
    if (stop === STOPS.length) return this.#end();
    this.#part.classList.remove("toured");
    this.#stop = stop;
    this.#card.dataset.stop = String(stop);
    this.#part.classList.add("toured");
    setText(this.#text, say(`lessons.tour_stop_${STOPS[stop]}`));
    setText(this.#count, say("lessons.tour_progress", { stop: stop + 1, stops: STOPS.length }));
    setText(this.#next, stop + 1 < STOPS.length ? say("lessons.next") : say("lessons.done"));
    bringIntoView(this.#part);
    this.#place();
    this.#next.focus({ preventScroll: true });
  }

  #place() {
    float(this.#card, this.#part.getBoundingClientRect(), [
      byId("network").getBoundingClientRect(),
    ]);
  }

  #end() {
    if (this.#card.contains(document.activeElement)) byId("step").focus({ preventScroll: true });
    this.#ended.abort();
    this.#part.classList.remove("toured");
    this.#card.remove();
  }
}
