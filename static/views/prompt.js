/** The card with a prompt: each token's chance of following it, and following it in. */
/** @import {Prompted} from "../core/replies.js" */
/** @import {Lab} from "../core/types.js" */
import { call } from "../core/call.js";
import { byId, el, setText, throttled } from "../core/dom.js";
import { CallError } from "../core/errors.js";
import { percent } from "../core/format.js";
import { say } from "../core/messages.js";
import { bringIntoView } from "../core/scroll.js";
import { sameJson } from "../core/settings.js";
import { flat } from "../core/tensors.js";
import { sentenceOf } from "../core/tokens.js";

const LISTED = 6;
const PLAYING_MS = 500;

function chanceRow() {
  const [name, bar, share] = [el("bdi"), el("i"), el("span")];
  /** @param {string} token  @param {number} chance */
  const show = (token, chance) => {
    setText(name, (name.title = token));
    setText(share, percent(chance));
    bar.style.width = `${100 * chance}%`;
  };
  return { node: el("li", {}, name, el("span", { class: "bar" }, bar), share), show };
}

export class Prompt {
  /** @type {Prompted | null} */
  #answer = null;
  #problem = "";
  /** What `#answer` is the answer to. @type {unknown[]} */
  #asked = [];
  #queue = Promise.resolve();
  /** The tokens that this card last sent into the diagram. @type {number[] | null} */
  #sent = null;
  #needsExample = true;
  /** @type {unknown[]} */
  #language = [];

  #text = el("input", {
    type: "text",
    "aria-label": say("text.prompt"),
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    oninput: () => this.#update(),
  });
  #temperature = el("input", {
    ...{ type: "range", min: 0, max: 2, step: 0.1, value: 1 },
    "aria-label": say("text.temperature"),
    "data-tip": say("text.temperature_tip"),
    oninput: () => this.#update(),
  });
  #degrees = el("span");
  #rows = Array.from({ length: LISTED }, chanceRow);
  #list = el("ol", { "aria-label": say("text.chances") }, ...this.#rows.map(({ node }) => node));
  #note = el("p", { class: "note", role: "status" });
  #follow = el(
    "button",
    { "data-tip": say("text.follow_tip"), onclick: () => this.#toggleFollowing() },
    say("text.follow"),
  );

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    const label = el("span", { "aria-hidden": "true" }, say("text.temperature"));
    this.node = el(
      "div",
      { class: "card prompt" },
      el("header", {}, el("h2", {}, say("text.prompt")), this.#follow),
      this.#text,
      el("div", { class: "chances" }, this.#list, this.#note),
      el("div", { class: "temperature note" }, label, this.#temperature, this.#degrees),
    );
  }

  start() {
    const { store } = this.lab;
    const askLater = throttled(() => this.#update(), PLAYING_MS);
    const stops = [
      store.watch(
        (state) => state.scene,
        (scene) => {
          // A prompt is kept for another network on the same tokens.
          const language = [scene?.text?.predicts, scene?.input_shape, scene?.output_names];
          if (sameJson(language, this.#language)) return;
          [this.#language, this.#text.value] = [language, ""];
          [this.#needsExample, this.#answer] = [true, null];
        },
      ),
      store.watch(
        (state) => [state.run, state.trouble, this.#needsExample && state.trace],
        (_, { playing }) => (playing ? askLater() : this.#update()),
      ),
      store.watch(
        (state) => state.probe,
        () => this.#draw(),
      ),
    ];
    return () => stops.forEach((stop) => stop());
  }

  get #following() {
    return !!this.#sent && this.lab.state.probe?.x === this.#sent;
  }

  /** A question or a window can't be empty, so the batch's first is there to begin with. */
  #offerExample() {
    const { scene, trace, glance } = this.lab.state;
    const pass = trace ?? glance;
    if (!scene?.text || !pass || !this.#needsExample) return;
    const { predicts, by } = scene.text;
    const { tokens, targets } = sentenceOf({ pass, sample: 0 });
    const given = { next: 0, middle: Infinity, answer: targets.findIndex((each) => each >= 0) + 1 };
    const names = tokens.slice(0, given[predicts]).map((token) => scene.output_names[token]);
    this.#text.value ||= names.join(by === "words" ? " " : "").replaceAll("␣", " ");
    this.#text.placeholder = say(`text.prompt_for_${predicts}`);
    this.#text.dataset.tip = say(`text.prompt_tip_${predicts}`);
    this.#needsExample = false;
  }

  /** One request at a time, each about whatever is there when its turn comes. */
  #update() {
    return (this.#queue = this.#queue.then(async () => {
      this.#offerExample();
      const { run, scene } = this.lab.state;
      const [prompt, temperature] = [this.#text.value, this.#temperature.valueAsNumber];
      const asked = [prompt, temperature, run];
      if (!run || !scene?.text || this.#needsExample) return;
      if (asked.every((each, k) => each === this.#asked[k])) return;
      const other = prompt !== this.#asked[0];
      try {
        const answer = await call("prompt", { run, prompt, temperature });
        [this.#answer, this.#problem, this.#asked] = [answer, "", asked];
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        [this.#answer, this.#problem, this.#asked] = [null, error.message, []];
      }
      if (other && this.#following) this.#send();
      this.#draw();
    }));
  }

  #send() {
    if (!this.#answer) return;
    this.#sent = this.#answer.x;
    this.lab.store.set({ probe: { x: this.#sent, length: this.#answer.place + 1 } });
  }

  async #toggleFollowing() {
    if (this.#following) return this.lab.store.set({ probe: null });
    this.lab.pause();
    await Promise.all([this.lab.settled(), this.#update()]);
    this.#send();
    bringIntoView(byId("network"));
  }

  #draw() {
    const names = this.lab.state.scene?.output_names ?? [];
    const chances = this.#answer ? flat(this.#answer.chances) : [];
    const likeliest = [...chances.keys()].sort((a, b) => chances[b] - chances[a]);
    this.#rows.forEach(({ node, show }, k) => {
      node.hidden = !(likeliest[k] < names.length);
      if (!node.hidden) show(names[likeliest[k]], chances[likeliest[k]]);
    });
    setText(this.#note, this.#problem);
    setText(this.#degrees, this.#temperature.valueAsNumber.toFixed(1));
    this.#follow.disabled = !this.#answer;
    this.#follow.ariaPressed = String(this.#following);
  }
}
