/**
 * Every chart goes through here. Plotly's mode bar can upload a chart, so it is hidden, and its
 * labels would render tags, so all text is escaped.
 */
import { byId, el, loadScript, rem } from "./dom.js";
import { onThemeChange, palette } from "./palette.js";

/** @typedef {{data: object[], layout?: Record<string, any>}} Figure */

const LABELS = new Set(["name", "text", "title", "hovertext", "ticktext", "x", "y"]);

/** Plotly is large, so it is fetched when the first chart is drawn. @returns {Promise<any>} */
export async function plotly() {
  await loadScript(byId("plotly", HTMLMetaElement).content);
  return Reflect.get(window, "Plotly");
}

/** @param {any} value  @param {boolean} isLabel  @returns {any} */
export function escaped(value, isLabel = false) {
  if (typeof value === "string") {
    if (!isLabel) return value;
    return value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  }
  if (Array.isArray(value)) {
    return typeof value[0] === "number" ? value : value.map((item) => escaped(item, isLabel));
  }
  if (value?.constructor !== Object) return value;
  const pairs = Object.entries(value).map(([key, item]) => [key, escaped(item, LABELS.has(key))]);
  return Object.fromEntries(pairs);
}

/** The house style, under the figure's own layout. @param {Record<string, any>} layout */
function styled(layout) {
  const { muted, line, card, ink, font } = palette();
  const unit = rem();
  const axis = {
    gridcolor: line,
    linecolor: line,
    zeroline: false,
    fixedrange: true,
    ticklabelstandoff: 4,
  };
  const house = {
    font: { family: font, size: 0.78 * unit, color: muted },
    paper_bgcolor: card,
    plot_bgcolor: card,
    margin: { l: 3.2 * unit, r: 0.8 * unit, t: 0.5 * unit, b: 2.6 * unit },
    showlegend: false,
    dragmode: false,
    hoverlabel: { bgcolor: card, bordercolor: line, font: { color: ink, family: font } },
    xaxis: axis,
    yaxis: axis,
  };
  return { template: { layout: house }, ...layout };
}

/** A logarithmic axis that holds `values`, with ticks at whole powers of ten.
 * @param {number[]} values */
export function logAxis(values) {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  const [low, high] = powers.length ? [Math.min(...powers), Math.max(...powers)] : [0, 0];
  const range = [Math.floor(low) - 0.1, Math.ceil(high) + 0.1];
  return {
    type: "log",
    exponentformat: "power",
    range,
    dtick: Math.ceil((range[1] - range[0]) / 5),
  };
}

/** The charts on the page, for exporting. @type {Set<Chart>} */
export const charts = new Set();

export class Chart {
  /** @type {(() => Figure) | null} */
  #figure = null;
  /** @type {((point: any) => void) | null} */
  #clicked = null;
  #drawing = false;
  #stale = false;
  #size = { width: 0, height: 0 };
  plot = el("div", { class: "plot", "aria-hidden": "true" });

  /** @param {HTMLElement} root It sets the chart's size.  @param {string} title */
  constructor(root, title) {
    this.title = title;
    root.classList.add("chart");
    root.append(this.plot);
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: contentRect.width, height: contentRect.height };
      if (root.isConnected) charts.add(this);
      else charts.delete(this);
      this.#redraw();
    }).observe(root);
    onThemeChange(() => this.#redraw());
  }

  /**
   * `figure` is called again when the theme or size changes, and never while hidden.
   * @param {() => Figure} figure
   */
  draw(figure) {
    this.#figure = figure;
    return this.#redraw();
  }

  /** @param {(point: any) => void} handle It is given Plotly's account of the point. */
  onClick(handle) {
    this.#clicked = handle;
  }

  async #redraw() {
    this.#stale = true;
    if (this.#drawing || !this.#figure) return;
    this.#drawing = true;
    // If the server is away, the notice says so, and the next draw tries again.
    const library = await plotly().catch(() => null);
    try {
      while (library && this.#stale && this.#size.width > 10 && this.#size.height > 10) {
        this.#stale = false;
        const { data, layout = {} } = escaped(this.#figure());
        const config = { displayModeBar: false, showTips: false, staticPlot: !!layout.still };
        const plot = await library.react(
          this.plot,
          data,
          { ...styled(layout), ...this.#size },
          config,
        );
        plot.removeAllListeners("plotly_click");
        plot.on("plotly_click", (/** @type {any} */ { points }) => this.#clicked?.(points[0]));
      }
    } finally {
      this.#drawing = false;
    }
  }
}
