/** The body of the explanation: which numbers it shows, in which tab, and the trail of links. */
/** @import {Lab, Pass, Run, State} from "../core/types.js" */
/** @import {Probed, Snapshot, Source, Tab, View} from "./types.js" */
import { el, loadStyle, oncePerFrame } from "../core/dom.js";
import { say } from "../core/messages.js";
import { onThemeChange } from "../core/palette.js";
import { currentStage } from "../core/stages.js";
import { keyOf } from "../diagram/columns.js";
import * as explain from "./explain.js";
import { equationRow, note, topicNode } from "./nodes.js";
import { fitPictures } from "./products.js";

/** What each probe's pass was made with. @type {WeakMap<Pass, {run: Run, input: Probed}>} */
export const probes = new WeakMap();

/** A reply that comes within this time takes the last one's place, with no blank between them. */
const PATIENCE_MS = 250;
/** So much may be out of sight with nothing in it but margins. */
const BLANK_FOOT_PX = 4;

/** Whether updates are going by too fast to have stages. @param {State} state */
export const isPlayingFast = ({ playing, speed }) => playing && speed !== "stages";

/** The tabs that the first screen doesn't need. @type {Record<string, () => Promise<Tab>>} */
const LAZY_TABS = {
  chain: () => import("./chain.js"),
  matrices: () => import("./matrices.js"),
  graph: () => import("../graph/layer.js"),
  code: () => import("./code.js"),
  check: () => import("./check.js"),
};

/** @param {string} name  @returns {Promise<Tab>} */
async function loadTab(name) {
  const style = loadStyle(new URL("./tabs.css", import.meta.url));
  const [tab] = await Promise.all([LAZY_TABS[name](), style]);
  return tab;
}

export class Panel {
  node = el("div", { id: "explain-body", tabindex: 0 });
  /** Where the user was before each link that they followed. @type {Source[]} */
  visited = [];
  /** @type {Tab} */
  #tab = explain;
  #wanted = "explain";
  /** @type {Snapshot | null} */
  #snapshot = null;
  #last = { cursor: 0, pick: /** @type {State["pick"]} */ (null), step: 0 };
  #justPicked = false;
  #unfolded = false;
  #following = false;
  #lighting = false;
  /** @type {View["inner"]} */
  #inner;
  #patience = 0;

  /** @param {Lab} lab  @param {(name: string) => void} openTab  @param {() => void} drawn */
  constructor(lab, openTab, drawn) {
    this.lab = lab;
    this.openTab = openTab;
    this.drawn = drawn;
    // Canvases follow neither the panel's size nor the theme.
    const repaint = oncePerFrame(() => this.node.querySelector("canvas") && this.draw());
    new ResizeObserver(repaint).observe(this.node, { box: "border-box" });
    onThemeChange(repaint);
    new ResizeObserver(this.#markMore).observe(this.node);
    this.node.addEventListener("scroll", this.#markMore);
  }

  /** Many systems hide a scroll bar until it moves. */
  #markMore = () => {
    const { classList, scrollTop, scrollHeight, clientHeight } = this.node;
    classList.toggle("more-after", scrollHeight - scrollTop - clientHeight > BLANK_FOOT_PX);
  };

  /** @param {string} name */
  async show(name) {
    this.#wanted = name;
    let tab;
    try {
      tab = name === "explain" ? explain : await loadTab(name);
    } catch {
      tab = { draw: () => [note(say("core.part_not_loaded"))] };
    }
    if (this.#wanted !== name) return;
    [this.#tab, this.node.dataset.tab, this.node.scrollTop] = [tab, name, 0];
    this.draw();
  }

  /** An edit changes the run before its trace comes, so the two are paired as the trace arrives. */
  update() {
    const { scene, run, trace, cursor, pick } = this.lab.state;
    if (scene && run && trace?.explain && trace !== this.#snapshot?.trace) {
      this.#snapshot = { scene, run, trace, pass: trace, explanations: trace.explain };
    }
    const [moved, picked] = [cursor !== this.#last.cursor, pick !== this.#last.pick];
    if (moved || picked) {
      [this.#justPicked, this.#unfolded, this.node.scrollTop] = [!moved, false, 0];
    }
    if (!this.#following && (moved || picked || run?.step !== this.#last.step)) {
      [this.visited, this.#inner] = [[], undefined];
    }
    this.#last = { cursor, pick, step: run?.step ?? 0 };
    this.draw();
  }

  /** @param {Source} source */
  follow(source, remember = true) {
    const { pick, cursor, sample, probe } = this.lab.state;
    const to = { pick, cursor, sample, ...source };
    const inner = this.#inner;
    const stays = to.cursor === cursor && to.sample === sample && keyOf(to.pick) === keyOf(pick);
    if (stays && (source.inner === inner || !Object.keys(source).length)) return this.draw();
    if (remember) this.visited.push({ pick, cursor, sample, inner });
    this.#inner = source.inner;
    this.#following = true;
    this.lab.store.set(probe ? { pick: to.pick } : { pick: to.pick, sample: to.sample });
    if (!probe && to.cursor !== cursor) this.lab.goToStage(to.cursor);
    this.#following = false;
    if (inner || source.inner) this.draw();
    else this.drawn();
  }

  /** @returns {View | null} */
  get view() {
    const [{ state }, traced] = [this.lab, this.#snapshot];
    const [stage, pass] = [currentStage(state), state.probe?.pass];
    if (!traced || !stage || traced.trace !== state.trace || traced.scene !== state.scene)
      return null;
    const { run, input } = (pass && probes.get(pass)) || {};
    const explanations = { ...traced.explanations, layers: pass?.layers ?? [] };
    return {
      ...{ lab: this.lab, stage, pick: state.pick, openTab: this.openTab },
      snapshot:
        run && pass ? { ...traced, run, pass, explanations, trace: null, probed: input } : traced,
      sample: run ? 0 : state.sample,
      justPicked: this.#justPicked,
      inner: this.#inner,
      unfolded: this.#unfolded,
      follow: (source) => this.follow(source),
      redraw: () => this.draw(),
      unfold: () => {
        this.#unfolded = true;
        this.draw();
      },
    };
  }

  /** What can be said with no trace. */
  #withoutNumbers() {
    const { state } = this.lab;
    const sentence = isPlayingFast(state) ? say("inspect.training") : say("inspect.batch");
    const waiting = state.settled ? say("inspect.no_numbers") : "";
    if (!state.scene) return [];
    const row = equationRow(explain.layerSequence(state.scene), waiting);
    return [topicNode(sentence, [row])];
  }

  draw(patient = true) {
    const [{ node }, { state, store }] = [this, this.lab];
    if (state.page === "compare") return;
    const view = isPlayingFast(state) ? null : this.view;
    const focused = node.contains(document.activeElement) ? document.activeElement : null;
    const children = view ? this.#tab.draw(view) : this.#withoutNumbers();
    const nodes = children.filter((child) => child instanceof Element);
    const waiting = nodes.some((each) => each.matches(".soon") || each.querySelector(".soon"));
    node.ariaBusy = waiting ? "true" : null;
    if (waiting && patient) {
      this.#patience ||= setTimeout(() => this.draw(false), PATIENCE_MS);
      return;
    }
    clearTimeout(this.#patience);
    this.#patience = 0;
    node.replaceChildren(...nodes);
    fitPictures(node);
    this.#markMore();
    if (focused && !focused.isConnected) {
      const twin = focused.id ? document.getElementById(focused.id) : null;
      (twin ?? node).focus({ preventScroll: true });
    }
    const lighting = view?.snapshot.trace && node.dataset.tab === "chain";
    if (!lighting && this.#lighting) store.set({ lit: [] });
    this.#lighting = !!lighting;
    this.drawn();
  }
}
