/** At the Update stage: this batch's loss against the rate, with the slider's value as a point. */
/** @import {Lab, Run, State} from "../core/types.js" */
/** @import {Curve} from "./preview-plot.js" */
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { byId, el, loadStyle, oncePerFrame, setMessage } from "../core/dom.js";
import { followSideways } from "../core/drag.js";
import { sleep } from "../core/driver.js";
import { yieldingMs } from "../core/history.js";
import { precise, short } from "../core/format.js";
import { say } from "../core/messages.js";
import { onThemeChange } from "../core/palette.js";
import { currentStage } from "../core/stages.js";
import { drawPreview, placeAt, zoneOf } from "./preview-plot.js";
import { sameButForRate } from "./same-run.js";
import { NOTCHES, notchAt, spacedRates } from "./slider.js";

const SECONDS = 0.7;
/** A large network may not get through them all, so each part of the list spans the slider. */
const COARSE_TO_FINE = [...spacedRates(15), ...spacedRates(29), ...NOTCHES];

/** @param {State} state */
const isShown = (state) =>
  !!state.trace &&
  !state.probe?.pass &&
  (!state.playing || state.speed === "stages") &&
  currentStage(state)?.phase === "update";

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
    if (!this.curve) await sleep(yieldingMs(run), signal);
    if (signal.aborted) return;
    if (!this.lab.state.trace) return void (this.#asking = false);
    try {
      const reply = await call("preview", { run, rates, seconds: SECONDS }, { signal });
      if (!signal.aborted) this.#takeIn(rates, reply);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof CallError)) throw error;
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
  const at = { rate: precise(rate) };
  if (loss === undefined) return say("compare.preview_measuring_rate", at);
  if (!Number.isFinite(loss + curve.before)) return say("compare.preview_overflows", at);
  const [zone, ends] = [zoneOf(curve, loss), [curve.before, loss]];
  // A rise or a fall must not read as no change.
  const needsDigits = zone !== "small" && short(curve.before) === short(loss);
  const [before, after] = ends.map((each) => (needsDigits ? precise(each) : short(each)));
  const values = { ...at, before, after };
  if (curve.share === 1) return say(`compare.preview_change_${zone}`, values);
  return say(`compare.preview_scheduled_${zone}`, { ...values, share: precise(curve.share, 2) });
}

/** @param {Lab} lab  @param {() => void} sweep */
export function mountPreview(lab, sweep) {
  loadStyle(new URL("./preview.css", import.meta.url));
  const root = byId("preview");
  const canvas = el("canvas", {
    role: "img",
    "aria-label": say("compare.preview_plot"),
    "data-tip": say("compare.preview_plot_tip"),
  });
  const note = el("p", { class: "note", "data-testid": "preview-value" });
  const trainKey = el(
    "span",
    { class: "note", "data-tip": say("compare.preview_all_data_tip") },
    el("i", { class: "stroke" }),
    say("compare.preview_all_data"),
  );
  const tip = say("compare.preview_sweep_tip");
  const button = el(
    "button",
    { class: "chip", onclick: sweep, "data-tip": tip },
    say("compare.preview_sweep"),
  );
  const area = el("div", {}, canvas);
  const header = el("header", {}, el("h3", {}, say("compare.preview_title")), button);
  root.append(header, area, el("footer", {}, note, trainKey));

  const size = { width: 0, height: 0 };
  const draw = oncePerFrame(() => {
    const { run } = lab.state;
    if (root.hidden || !run) return;
    const current = previewer.run && sameButForRate(previewer.run, run);
    const [curve, rate] = [current ? previewer.curve : null, run.spec.train.lr];
    drawPreview(canvas, size, curve, rate);
    setMessage(
      note,
      previewer.problem || (curve ? sentence(curve, rate) : say("compare.preview_measuring")),
    );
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
  followSideways(canvas, ({ offsetX }, gesture) =>
    lab.set({ "train.lr": notchAt(placeAt(offsetX, size.width)) }, gesture),
  );
}
