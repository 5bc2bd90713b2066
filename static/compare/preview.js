/** At the Update stage: this batch's loss against the rate, with the slider's value as a point. */
/** @import {Lab, Run, State} from "../core/types.js" */
/** @import {Curve} from "./preview-plot.js" */
import { ApiError, post } from "../core/api.js";
import { byId, el, loadStyle, oncePerFrame, setText } from "../core/dom.js";
import { precise, short } from "../core/format.js";
import { onThemeChange } from "../core/palette.js";
import { currentStage } from "../core/stages.js";
import { drawPreview, placeAt, zoneOf } from "./preview-plot.js";
import { sameButForRate } from "./situation.js";
import { NOTCHES, notchAt, spread } from "./slider.js";

const SECONDS = 0.7;
/** A large network may not get through them all, so each part of the list spans the slider. */
const COARSE_TO_FINE = [...spread(15), ...spread(29), ...NOTCHES];
const WORDS = { small: "barely moves", good: "falls", far: "rises" };

/** @param {State} state */
const isShown = (state) =>
  !!state.trace && !state.probe?.pass && currentStage(state)?.phase === "update";

/** One request for each run and batch, and another only for a rate that is between notches. */
class Previewer {
  /** @type {Run | null} */
  run = null;
  /** @type {Curve | null} */
  curve = null;
  problem = "";
  #overtaken = new AbortController();
  #asking = false;

  /** @param {Lab} lab  @param {() => void} changed */
  constructor(lab, changed) {
    this.lab = lab;
    this.changed = changed;
  }

  async refresh() {
    const { run, trace } = this.lab.state;
    if (!this.run || !sameButForRate(this.run, run)) {
      this.#overtaken.abort();
      this.#overtaken = new AbortController();
      [this.run, this.curve, this.#asking] = [run, null, false];
    }
    if (!run || !trace || this.#asking || this.curve?.losses.has(run.spec.train.lr)) return;
    const rates = [...new Set([run.spec.train.lr, ...(this.curve ? [] : COARSE_TO_FINE)])];
    const { signal } = this.#overtaken;
    [this.#asking, this.problem] = [true, ""];
    try {
      const reply = await post("preview", { run, rates, seconds: SECONDS }, signal);
      if (!signal.aborted) this.#takeIn(rates, reply);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ApiError)) throw error;
      this.problem = error.message;
    }
    if (signal.aborted) return;
    this.#asking = false;
    this.changed();
    if (!this.problem) this.refresh();
  }

  /** @param {number[]} rates  @param {any} reply */
  #takeIn(rates, { before, share, losses, train_losses: trainLosses }) {
    /** @param {(number | null)[] | null} list  @returns {[number, number][]} */
    const byRate = (list) => (list ?? []).map((loss, i) => [rates[i], loss ?? Infinity]);
    const known = this.curve;
    const all = new Map([...(known?.losses ?? []), ...byRate(losses)]);
    this.curve = {
      before: before ?? Infinity,
      share,
      losses: all,
      lowest: known?.lowest ?? Math.min(before ?? Infinity, ...all.values()),
      trainLosses: known?.trainLosses ?? new Map(byRate(trainLosses)),
    };
  }
}

/** @param {Curve} curve  @param {number} rate */
function sentence(curve, rate) {
  const loss = curve.losses.get(rate);
  if (loss === undefined) return `Measuring the loss at ${precise(rate)}…`;
  if (!Number.isFinite(loss + curve.before)) return `At ${precise(rate)} the loss overflows.`;
  const scheduled = curve.share === 1 ? "" : ` × ${precise(curve.share, 2)} (schedule)`;
  const [zone, ends] = [zoneOf(curve, loss), [curve.before, loss]];
  // A rise or a fall must not read as no change.
  const needsDigits = zone !== "small" && short(curve.before) === short(loss);
  const change = ends.map((each) => (needsDigits ? precise(each) : short(each))).join(" → ");
  return `At ${precise(rate)}${scheduled} it ${WORDS[zone]}: ${change}`;
}

/** @param {Lab} lab  @param {() => void} sweep */
export function mountPreview(lab, sweep) {
  loadStyle(new URL("./preview.css", import.meta.url));
  const root = byId("preview");
  const canvas = el("canvas", {
    role: "img",
    "aria-label": "This batch's loss after the update, for each rate on the slider",
    "data-tip":
      "Each rate moves the weights a different distance in the same direction. Drag here, or " +
      "the slider: nothing is changed until you go on.",
  });
  const note = el("p", { class: "note", "data-testid": "preview-value" });
  const trainKey = el(
    "span",
    { class: "note", "data-tip": "The loss over all the training data, after the same update." },
    el("i", { class: "stroke" }),
    "all data",
  );
  const tip = "One update is only a hint. Train with 32 rates, and see which ends lowest.";
  const button = el("button", { class: "chip", onclick: sweep, "data-tip": tip }, "Try 32 rates");
  const area = el("div", {}, canvas);
  const header = el("header", {}, el("h3", {}, "This batch's loss, by rate"), button);
  root.append(header, area, el("footer", {}, note, trainKey));

  const size = { width: 0, height: 0 };
  const draw = oncePerFrame(() => {
    const { run } = lab.state;
    if (root.hidden || !run) return;
    const current = previewer.run && sameButForRate(previewer.run, run);
    const [curve, rate] = [current ? previewer.curve : null, run.spec.train.lr];
    drawPreview(canvas, size, curve, rate);
    setText(note, previewer.problem || (curve ? sentence(curve, rate) : "Measuring…"));
    note.dataset.loss = String(curve?.losses.get(rate) ?? "");
    trainKey.hidden = !curve?.trainLosses.size;
  });
  const previewer = new Previewer(lab, draw);
  lab.store.watch(
    (state) => state.trace,
    () => previewer.refresh(),
  );
  lab.store.watch(
    (state) => isShown(state) && state.run,
    (run) => {
      root.hidden = !run;
      draw();
    },
  );
  new ResizeObserver(([{ contentRect }]) => {
    Object.assign(size, { width: contentRect.width, height: contentRect.height });
    draw();
  }).observe(area);
  onThemeChange(draw);
  followDrags(lab, canvas, size);
}

/** @param {Lab} lab  @param {HTMLCanvasElement} canvas  @param {{width: number}} size */
function followDrags(lab, canvas, size) {
  let gesture = 0;
  /** @param {PointerEvent} event */
  const follow = ({ pointerId, offsetX }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    lab.set({ "train.lr": notchAt(placeAt(offsetX, size.width)) }, gesture);
  };
  canvas.addEventListener("pointerdown", (event) => {
    gesture = event.timeStamp;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", follow);
  canvas.addEventListener("pointerup", follow);
}
