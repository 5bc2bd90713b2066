/** The Try it card: what the network reads in a drawing or a test image, and following that in. */
/** @import {Lab, Run} from "../core/types.js" */
/** @import {ReadImage} from "../core/replies.js" */
import { call } from "../core/call.js";
import { byId, el, setText, throttled } from "../core/dom.js";
import { CallError } from "../core/errors.js";
import { percent } from "../core/format.js";
import { say } from "../core/messages.js";
import { onThemeChange } from "../core/palette.js";
import { drawImage } from "../core/pixels.js";
import { bringIntoView } from "../core/scroll.js";
import { flat } from "../core/tensors.js";
import { Pad } from "./pad.js";

const [DRAWING_MS, PLAYING_MS] = [100, 400];

/** @param {string} name  @param {() => void} onclick  @param {string} [look] */
const button = (name, onclick, look) =>
  el(
    "button",
    { class: look, "data-tip": say(`views.pad_${name}_tip`), onclick },
    say(`views.pad_${name}`),
  );

export class TryIt {
  /** What is being tried. @type {{strokes: number[][][]} | {row: number} | null} */
  #subject = null;
  /** @type {ReadImage | null} */
  #read = null;
  #problem = "";
  /** What `#read` answers. @type {unknown[]} */
  #asked = [];
  #queue = Promise.resolve();
  /** The inputs that this card last sent into the diagram. @type {number[] | null} */
  #sent = null;
  #nextRow = 0;

  #readSoon = throttled(() => this.#update(), DRAWING_MS);
  #pad = new Pad(() => {
    this.#subject = { strokes: this.#pad.strokes };
    this.#draw();
    this.#readSoon();
  });
  #image = el("canvas", { class: "test-image" });
  #hint = el("span", { class: "note" });
  #seen = el("canvas", {
    role: "img",
    "aria-label": say("views.pad_seen"),
    "data-tip": say("views.pad_seen_tip"),
  });
  #lead = el("p", { class: "note" });
  #guess = el("b", { "data-testid": "reads" });
  #detail = el("p", { class: "note" });
  #follow = button("follow", () => this.#toggleFollowing());
  #clear = button("clear", () => this.#try(null), "quiet");

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    this.#pad.node.append(this.#image, this.#hint);
    const example = button("example", () => this.#try({ row: this.#nextRow++ }), "quiet");
    const header = el("header", {}, el("h2", {}, say("views.try_it")), example, this.#clear);
    const guess = el("div", { class: "guess" }, this.#guess, this.#seen);
    this.answer = el("div", { role: "status" }, this.#lead, guess, this.#detail);
    const beside = el("div", { class: "answer" }, this.answer, this.#follow);
    this.node = el("div", { class: "card try-it" }, header, this.#pad.node, beside);
    onThemeChange(() => this.#draw());
  }

  start() {
    const { store } = this.lab;
    const readLater = throttled(() => this.#update(), PLAYING_MS);
    const stops = [
      store.watch(
        ({ run }) => [run?.spec.data.name, run?.spec.data.table?.hash],
        () => this.#try(null),
      ),
      store.watch(
        (state) => [state.run, state.trouble],
        (_, { playing }) => (playing ? readLater() : this.#update()),
      ),
      store.watch(
        (state) => [state.probe, state.playing],
        () => this.#draw(),
      ),
      () => this.#try(null),
    ];
    return () => stops.forEach((stop) => stop());
  }

  /** Put a test image on the pad, and follow it in. @param {number} row */
  async followRow(row) {
    await this.#try({ row });
    await this.#followIn();
  }

  get #following() {
    return !!this.#sent && this.lab.state.probe?.x === this.#sent;
  }

  /** @param {{row: number} | null} subject */
  #try(subject) {
    this.#pad.clear();
    this.#subject = subject;
    if (!subject) {
      [this.#read, this.#problem] = [null, ""];
      if (this.#following) this.lab.store.set({ probe: null });
      this.#draw();
    }
    return this.#update();
  }

  /** One request at a time, each about whatever is there when its turn comes. */
  #update() {
    return (this.#queue = this.#queue.then(async () => {
      const [subject, { run }] = [this.#subject, this.lab.state];
      if (!subject || !run || (subject === this.#asked[0] && run === this.#asked[1])) return;
      const other = subject !== this.#asked[0];
      await this.#ask(subject, run);
      if (other && this.#following) this.#send();
      this.#draw();
    }));
  }

  /** @param {object} subject  @param {Run} run */
  async #ask(subject, run) {
    try {
      const read = await call("images/read", { run, ...subject });
      if (this.#subject) [this.#read, this.#problem, this.#asked] = [read, "", [subject, run]];
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      if (this.#subject) [this.#read, this.#problem, this.#asked] = [null, error.message, []];
    }
  }

  #send() {
    if (!this.#read) return;
    this.#sent = [...flat(this.#read.x)];
    this.lab.store.set({ probe: { x: this.#sent } });
  }

  async #followIn() {
    this.lab.pause();
    await Promise.all([this.lab.settled(), this.#update()]);
    this.#send();
    bringIntoView(byId("network"));
  }

  #toggleFollowing() {
    if (this.#following) this.lab.store.set({ probe: null });
    else this.#followIn();
  }

  #draw() {
    const [read, { scene, playing }] = [this.#read, this.lab.state];
    const [drawn, truth] = [this.#pad.strokes.length > 0, read?.truth ?? null];
    const digits = scene?.output_names.every((name) => /^\d$/.test(name));
    setText(this.#hint, digits ? say("views.pad_empty_digit") : say("views.pad_empty"));
    this.#hint.hidden = !!this.#subject;
    this.#clear.ariaDisabled = String(!this.#subject);
    this.#image.hidden = drawn || truth === null;
    this.#seen.hidden = !read || truth !== null;
    if (read) drawImage(truth === null ? this.#seen : this.#image, read.pixels, 0);

    // A screen reader would never finish if it were told of every update.
    this.answer.ariaLive = playing ? "off" : "polite";
    setText(this.#lead, read ? say("views.pad_reads") : this.#problem || say("views.pad_waiting"));
    setText(this.#guess, (this.#guess.title = read?.guess ?? ""));
    this.#guess.classList.toggle("long", (read?.guess.length ?? 0) > 2);
    const share = read?.probability;
    const details = [
      typeof share === "number" && say("views.pad_sure", { share: percent(share) }),
      truth !== null && truth !== read?.guess && say("views.pad_truth", { truth }),
    ];
    setText(this.#detail, details.filter(Boolean).join(" · "));
    this.#follow.disabled = !read;
    this.#follow.ariaPressed = String(this.#following);
  }
}
