/** The diagram and the charts, as picture files. */
/** @import {Chart} from "../core/charts.js" */
import { escaped, plotly } from "../core/charts.js";
import { byId, el, rem } from "../core/dom.js";
import { say } from "../core/messages.js";
import { palette } from "../core/palette.js";
import { bytesOf } from "../core/tensors.js";
import { paintDiagram } from "../diagram/index.js";

const SCALE = 3;
const MOST_PIXELS = 16e6; // Safari's largest canvas.
const CHART = { width: 800, height: 480 };

/** @param {CSSStyleDeclaration} style */
const fontOf = (style) =>
  `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;

/** @param {CanvasRenderingContext2D} context  @param {Text} text  @param {CSSStyleDeclaration} style */
function drawText(context, text, style) {
  context.font = fontOf(style);
  context.fillStyle = style.color;
  const range = new Range();
  // A word at a time, since the page may have wrapped the line.
  for (const { 0: word, index } of text.data.matchAll(/\S+/g)) {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const { left, top } = range.getBoundingClientRect();
    context.fillText(word, left, top + context.measureText(word).fontBoundingBoxAscent);
  }
}

/** Copy an element's background and text from where the page has put them. @param {CanvasRenderingContext2D} context  @param {Element} node */
function drawElement(context, node) {
  const [style, box] = [getComputedStyle(node), node.getBoundingClientRect()];
  if (style.display === "none" || style.visibility === "hidden") return;
  context.save();
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, parseFloat(style.borderRadius) || 0);
  context.fillStyle = style.backgroundColor;
  context.fill();
  if (style.overflow === "hidden") context.clip();
  for (const child of node.childNodes) {
    if (child instanceof Text) drawText(context, child, style);
    else if (child instanceof Element) drawElement(context, child);
  }
  context.restore();
}

/** @param {string} caption  @returns {Promise<Blob>} */
export function diagramPng(caption) {
  const sheet = byId("diagram-sheet").getBoundingClientRect();
  const [margin, { card, ink, muted, font }] = [rem(), palette()];
  const [width, height] = [sheet.width + 2 * margin, sheet.height + 5 * margin];
  const scale = Math.min(SCALE, Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = el("canvas", { width: width * scale, height: height * scale });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(scale, scale);
  context.fillStyle = card;
  context.fillRect(0, 0, width, height);
  Object.assign(context, { fillStyle: ink, font: `600 ${0.95 * margin}px ${font}` });
  context.fillText(caption, margin, 1.7 * margin, sheet.width);
  Object.assign(context, { fillStyle: muted, font: `${0.8 * margin}px ${font}` });
  const inBlocks = byId("diagram").matches('[data-keys~="blocks"]');
  const legend = say(inBlocks ? "files.diagram_legend_blocks" : "files.diagram_legend");
  context.fillText(legend, margin, height - margin, sheet.width);

  context.translate(margin, 2.6 * margin);
  context.save();
  paintDiagram(context);
  context.restore();
  context.translate(-sheet.x, -sheet.y);
  drawElement(context, byId("diagram-labels"));
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) =>
      blob ? resolve(blob) : reject(new Error(say("files.diagram_too_large"))),
    ),
  );
}

/** Larger than on the page, with the title and the legend that the page puts around it. @param {Chart} chart  @param {"svg" | "png"} format */
export async function chartFile(chart, format) {
  const { data, layout } = /** @type {any} */ (chart.plot);
  const traces = data.map((/** @type {any} */ trace) => ({
    showlegend: !!trace.name && trace.x?.length !== 1,
    ...trace,
  }));
  const framed = {
    ...layout,
    title: { text: escaped(chart.title, true), x: 0.02, font: { size: 17, color: palette().ink } },
    font: { size: 13 },
    // On the page, a chart through time has no room to name its axis.
    xaxis: {
      ...(!layout.xaxis?.ticktext && { title: { text: say("files.chart_update_axis") } }),
      ...layout.xaxis,
    },
    margin: { l: 70, r: 30, t: 55, b: 55 },
    showlegend: true,
  };
  const options = { ...CHART, format, scale: format === "png" ? 2 : 1, imageDataOnly: true };
  const content = await (await plotly()).toImage({ data: traces, layout: framed }, options);
  if (format === "svg") return new Blob([content], { type: "image/svg+xml" });
  return new Blob([bytesOf({ shape: [], uint8: content })], { type: "image/png" });
}
