/** Charts of the figures that ride on the curves: accuracy, and the health of each layer. */
/** @import {Curves, Lab, Scene} from "../core/types.js" */
import { Chart, logAxis } from "../core/charts.js";
import { el, rem, throttled } from "../core/dom.js";
import { percent, short } from "../core/format.js";
import { lastStep } from "../core/history.js";
import { say } from "../core/messages.js";
import { mix, onThemeChange, palette, rgb } from "../core/palette.js";
import { drawnRun } from "../core/state.js";
import { MARGIN, span } from "../loss/figure.js";
import { matricesOf, valueAt } from "./gradients.js";

const REDRAW_MS = 400;
/** A logarithmic axis stops here, or one dead layer would flatten every other line. */
const [SMALLEST, LARGEST] = [1e-12, 1e12];

/**
 * @typedef {object} Line
 * @property {string} name
 * @property {string} column
 * @property {number} [place] Its place in each of the column's values, which are then lists.
 * @property {string} color
 *
 * @typedef {object} Kind
 * @property {boolean} shares Whether it runs from 0 to 100%; if not, it is logarithmic.
 * @property {(scene: Scene) => Line[]} lines
 */

/**
 * Shades of one colour, from faint for the first layer to strong for the last.
 * @param {Omit<Line, "color">[]} lines  @param {string} colour
 */
function shaded(lines, colour) {
  const { card, ink } = palette();
  const [faint, strong] = [mix(rgb(card), rgb(colour), 0.45), mix(rgb(colour), rgb(ink), 0.6)];
  return lines.map((line, i) => {
    const along = lines.length > 1 ? (2 * i) / (lines.length - 1) : 1;
    const shade = along < 1 ? mix(faint, rgb(colour), along) : mix(rgb(colour), strong, along - 1);
    return { ...line, color: `rgb(${shade})` };
  });
}

/** @param {Scene} scene */
const activations = ({ layers }) => layers.filter((layer) => layer.activation);

/** @type {Record<string, Kind>} */
const KINDS = {
  accuracy: {
    shares: true,
    lines: (scene) => [
      { name: say("views.split_train"), column: "train_accuracy", color: palette().ink },
      ...(scene.test.rows
        ? [{ name: say("views.split_test"), column: "test_accuracy", color: palette().good }]
        : []),
    ],
  },
  gradient_size: {
    shares: false,
    lines: (scene) => {
      const lines = matricesOf(scene).map((name, place) => ({
        name,
        place,
        column: "gradient_size",
      }));
      return shaded(lines, palette().gradient);
    },
  },
  spread: {
    shares: false,
    lines: (scene) => {
      const lines = activations(scene).map(({ name }, place) => ({
        name,
        place,
        column: "spread",
      }));
      return shaded(lines, palette().good);
    },
  },
  flat: {
    shares: true,
    lines: (scene) => {
      const lines = activations(scene).map(({ name, bounded }, place) => {
        const column = bounded ? "saturated" : "dead";
        return { name: say(`views.layer_${column}`, { layer: name }), place, column };
      });
      return shaded(lines, palette().good);
    },
  },
};

/** @param {Line} line  @param {any} value  @returns {number | undefined} */
const pick = ({ place }, value) => (place === undefined ? value : value?.[place]);

/** @param {Kind} kind  @param {Line} line  @param {Curves} curves */
function plotted({ shares }, line, curves) {
  const values = (curves[line.column] ?? []).map((value) => pick(line, value) ?? 0);
  const y = shares ? values : values.map((size) => Math.min(LARGEST, Math.max(SMALLEST, size)));
  const x = curves.step.slice(curves.step.length - y.length);
  const style = { color: line.color, width: 1.6 };
  return { name: line.name, x, y, mode: y.length > 1 ? "lines" : "markers", line: style };
}

/**
 * @param {Kind} kind  @param {Scene} scene  @param {import("../core/types.js").History} history
 * @param {number} step
 */
function figure(kind, scene, history, step) {
  const unit = rem();
  const line = { color: palette().muted, width: 1 };
  const here = { type: "line", yref: "paper", y0: 0, y1: 1, x0: step, x1: step, line };
  const shares = { range: [-0.03, 1.03], tickformat: ".0%", dtick: 0.25 };
  const data = kind.lines(scene).map((each) => plotted(kind, each, history.curves));
  return {
    data: data.map((each) => ({ ...each, cliponaxis: false })),
    layout: {
      margin: { l: (MARGIN.left + 0.3) * unit, r: MARGIN.right * unit, t: 8, b: 1.4 * unit },
      xaxis: { range: span(history), nticks: 5, showgrid: false },
      yaxis: kind.shares ? shares : logAxis(data.flatMap(({ y }) => y)),
      shapes: step < lastStep(history) ? [here] : [],
    },
  };
}

/** @param {Lab} lab  @param {string} name  @returns {import("./card.js").View} */
export function overTime(lab, name) {
  const kind = KINDS[name];
  const [area, legend] = [el("div"), el("ul", { class: "legend" })];
  const chart = new Chart(area, say(`views.chart_title_${name}`));
  const draw = throttled(() => {
    const [{ scene, history, metrics }, run] = [lab.state, drawnRun(lab.state)];
    if (!scene || !history || !run) return;
    chart.draw(() => figure(kind, scene, history, run.step));
    const keys = kind.lines(scene).map((line) => {
      const exact = Reflect.get(metrics ?? {}, line.column);
      const value = exact ?? pick(line, valueAt(history.curves, line.column, run.step));
      const stroke = el("i", { class: "stroke" });
      stroke.style.color = line.color;
      const text = value === undefined ? "" : (kind.shares ? percent : short)(value);
      return el("li", {}, stroke, line.name, el("b", {}, text));
    });
    legend.replaceChildren(...keys);
  }, REDRAW_MS);
  onThemeChange(draw);
  const note = el("p", { class: "note" }, say(`views.chart_note_${name}`));
  const node = el("div", { class: "charted" }, area, legend, note);
  return { node, start: () => lab.store.watch((s) => [s.history, s.run, s.metrics], draw) };
}
