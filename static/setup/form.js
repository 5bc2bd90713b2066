/** Rows of the sidebar, each tied to a key of the spec. */
/** @import {Child} from "../core/dom.js" */
/** @import {Range} from "../core/format.js" */
/** @import {Lab, Settings, State} from "../core/types.js" */
import { choices } from "../core/choices.js";
import { el } from "../core/dom.js";
import { numberField, selectField } from "../core/fields.js";
import { precise } from "../core/format.js";
import { isUnchanged } from "../core/history.js";
import { layersOf, widthsOf } from "../core/layers.js";
import { paragraph, say } from "../core/messages.js";
import { flattened, sameJson, setting } from "../core/settings.js";
import { dropped } from "./dropped.js";

/** A rate this many times larger or smaller than the suggested one is unlikely to work. */
const FAR_OFF = 4;

export class Form {
  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
  }

  /** Call `draw` with every setting, now and when one changes. @param {(now: Settings, state: State) => void} draw */
  watch(draw) {
    this.lab.store.watch(
      (state) => [state.run?.spec, state.starting, state.scene],
      (_, state) => draw(this.now, state),
    );
  }

  /** Every setting. Keys that the server fills in keep their last value until it has. @returns {Settings} */
  get now() {
    const { run, starting } = this.lab.state;
    const spec = flattened(run?.spec ?? {});
    if (!starting) return { ...choices.defaults, ...spec };
    const layers = starting["net.layers"];
    const summary = layers && { "net.hidden": widthsOf(layers), "net.activation": [] };
    return { ...spec, ...choices.defaults, "net.layers": layers, ...summary, ...starting };
  }

  /** The inputs and outputs of the run on the screen. */
  get ends() {
    const { scene } = this.lab.state;
    const [inputs, outputs] = [scene?.input_names.length ?? 2, scene?.output_names.length ?? 3];
    return { inputs, outputs, image: scene?.image, predicts: scene?.text?.predicts };
  }

  /** Whether the network is shown as a list, since a count of layers and neurons can't describe it. */
  get listsLayers() {
    const { scene } = this.lab.state;
    return !!scene?.image || !!scene?.input_axes.some((axis) => axis !== "neuron");
  }

  /** Change settings. If that starts a new run, say what it leaves behind. @param {Settings} change */
  set(change) {
    if (this.#isNew(change)) this.#report(change, () => this.lab.set(change));
  }

  /**
   * Start a run with other data or another shape, and say what came with it.
   * @param {Settings} change  @param {(reason: string) => void} [refused] It takes the notice's place.
   */
  reshape(change, refused) {
    if (!this.#isNew(change)) return;
    this.lab.store.set({ notice: null });
    this.#report(change, () => this.lab.reshape(change, this.ends), refused);
  }

  /** Put something in every hidden layer, or take it out. @param {import("../core/requests.js").Wishes} wishes */
  wish(wishes) {
    const change = { "net.layers": layersOf(this.now) };
    this.lab.store.set({ notice: null });
    this.#report(change, () => this.lab.reshape(change, this.ends, wishes));
  }

  /** Asking for what the run has already must not start it again. @param {Settings} change */
  #isNew(change) {
    const { now } = this;
    const differs = (/** @type {string} */ path) =>
      !sameJson(change[path] ?? choices.defaults[path], now[path]);
    return Object.keys(change).some(differs);
  }

  /** @param {Settings} change  @param {() => void} make  @param {(reason: string) => void} [refused] */
  #report(change, make, refused) {
    const { lab } = this;
    const { shown: before, state: old } = lab;
    const optimizer = this.now["train.optimizer"];
    make();
    const wanted = lab.state.starting;
    if (!wanted) return;
    const stop = lab.store.watch(
      (state) => state.starting === wanted,
      (waiting, { scene, notice, starting, history }) => {
        if (waiting) return;
        stop();
        if (refused && !starting && notice?.tone === "error" && notice !== old.notice) {
          lab.store.set({ notice: null });
          return refused(notice.text);
        }
        const { shown: after } = lab;
        if (starting || !before || !after || isUnchanged(before.history, after.history)) return;
        const advice = notice && notice !== old.notice ? [notice.text] : [];
        // Advice says for itself when it moves the first weights.
        const known = [...Object.keys(change), ...(advice.length ? ["net.init"] : [])];
        const notes = [...advice, ...dropped(before, after, known)];
        const holds = (/** @type {State} */ state) => isUnchanged(state.history, history);
        if (notes.length) lab.store.set({ notice: { text: paragraph(...notes), holds } });
        if (scene?.rates[optimizer] !== old.scene?.rates[optimizer])
          this.offerRate(optimizer, notes);
      },
    );
  }

  /** A rate that the user set is kept, so say when it is far from one that suits. @param {string} optimizer  @param {string[]} notes */
  offerRate(optimizer, notes = []) {
    const { lab } = this;
    const [own, suited] = [lab.asked["train.lr"], lab.state.scene?.rates[optimizer]];
    if (own === undefined || !suited || Math.max(own / suited, suited / own) <= FAR_OFF) return;
    const text = say("setup.rate_kept", { own: precise(own), suited });
    const action = {
      label: say("setup.use_rate", { rate: suited }),
      run: () => lab.set({ "train.lr": suited }),
    };
    /** @param {State} state */
    const holds = (state) =>
      setting(state, "train.lr") === own &&
      state.scene?.rates[setting(state, "train.optimizer")] === suited;
    lab.store.set({ notice: { text: paragraph(...notes, text), action, holds } });
  }

  /** @param {string} path  @param {{label: string, tip: string} & Range} options */
  number(path, options) {
    const field = numberField(options, (value) => this.set({ [path]: value }));
    this.watch((now) => field.show(now[path] ?? 0));
    return row(options.label, field.node);
  }

  /**
   * @param {string} path
   * @param {{label: string, tip: string, options: import("../core/replies.js").Choice[]}} options
   * @param {(name: string) => void} commit
   */
  menu(path, options, commit = (name) => this.set({ [path]: name })) {
    const field = selectField(options, commit);
    this.watch((now) => {
      const chosen = options.options.find(({ name }) => name === now[path]);
      field.show(now[path]);
      const about = chosen && say("setup.choice_tip", { name: chosen.label, about: chosen.about });
      field.node.dataset.tip = paragraph(options.tip, about);
    });
    return row(options.label, field.node);
  }

  /** A button that moves a seed on. @param {string} path  @param {string} label  @param {string} tip */
  reseed(path, label, tip) {
    const onclick = () => this.set({ [path]: (this.now[path] + 1) % 2 ** 32 });
    return el("button", { "data-tip": tip, onclick }, label);
  }

  /**
   * Rows that are fetched when first opened.
   * @param {string} summary  @param {string} tip  @param {() => Promise<{rows: (form: Form) => Node[]}>} load
   */
  more(summary, tip, load) {
    const details = el("details", {}, el("summary", { "data-tip": tip }, summary));
    details.addEventListener("toggle", async () => {
      const { rows } = await load();
      if (details.childElementCount === 1) details.append(el("div", {}, ...rows(this)));
    });
    return details;
  }
}

/** The control carries the label as its accessible name. @param {string} label  @param {Child[]} controls */
export const row = (label, ...controls) =>
  el("div", { class: "row" }, el("span", { "aria-hidden": "true" }, label), ...controls);

/** Name a node, so that an embedded page can leave it out. @template {HTMLElement} E  @param {string} name  @param {E} node */
export function part(name, node) {
  node.dataset.part = name;
  return node;
}

/** @param {string} title  @param {Child} summary  @param {Child[]} children */
export const section = (title, summary, ...children) =>
  el("section", {}, el("header", {}, el("h2", {}, title), summary), ...children);
