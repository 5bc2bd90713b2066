/** A short tour. Its card sits beside each part in turn, and the page stays usable throughout. */
import { byId, el, loadStyle, setText } from "../core/dom.js";
import { float } from "../core/tips.js";

/** The id of a part of the page, and what to say about it. */
const STOPS = [
  ["network", "This is a real network, stopped. Inputs enter on the left; the loss, on the right, says how wrong it is. Click any neuron or line to look into it."],
  ["stepping", "Press Step a few times. The numbers go forward a layer at a time, then the gradients come back, and then the weights change."],
  ["explanation", "Each stage is explained here: its formula, the sum with this sample's numbers, and the code that ran."],
  ["playing", "Press Play to train, and watch the borders in the Prediction card bend round the points."],
  ["rate", "The learning rate is how far each update moves the weights. Drag it while it plays. Drag along the loss curve to go back in time."],
  ["pages", "Lessons ask you to predict what the network will do, and then run it. Start with the first."],
]; // prettier-ignore

export async function startTour() {
  await loadStyle(new URL("./tour.css", import.meta.url));
  if (document.getElementById("tour")) return;
  document.getElementById("tour-offer")?.remove();
  byId("pages").querySelector("button")?.click();
  new Tour().show(0);
}

class Tour {
  #stop = 0;
  #ended = new AbortController();
  #text = el("p", { "aria-live": "polite" });
  #count = el("span", { class: "note" });
  #next = el("button", { class: "primary", onclick: () => this.show(this.#stop + 1) });
  #close = el("button", { class: "quiet", onclick: () => this.#end() }, "End the tour");
  #card = el(
    "section",
    { id: "tour", class: "card", "aria-label": "Tour" },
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
    return byId(STOPS[this.#stop][0]);
  }

  /** @param {number} stop */
  show(stop) {
    if (stop === STOPS.length) return this.#end();
    this.#part.classList.remove("toured");
    this.#stop = stop;
    this.#part.classList.add("toured");
    setText(this.#text, STOPS[stop][1]);
    setText(this.#count, `${stop + 1} of ${STOPS.length}`);
    setText(this.#next, stop + 1 < STOPS.length ? "Next" : "Done");
    this.#part.scrollIntoView({ block: "nearest" });
    this.#place();
    this.#next.focus({ preventScroll: true });
  }

  #place() {
    float(this.#card, this.#part.getBoundingClientRect());
  }

  #end() {
    if (this.#card.contains(document.activeElement)) byId("step").focus({ preventScroll: true });
    this.#ended.abort();
    this.#part.classList.remove("toured");
    this.#card.remove();
  }
}
