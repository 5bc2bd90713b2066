/** The landscape's figure. */
/** @import {Figure} from "../core/charts.js" */
/** @import {Landscape} from "../core/replies.js" */
import { rem } from "../core/dom.js";
import { precise, short } from "../core/format.js";
import { say } from "../core/messages.js";
import { mix, palette, rgb } from "../core/palette.js";
import { axisTitle } from "./figures.js";

const LEVELS = 22;
/** As a share of the plot's height. */
const ARROW_LENGTH = 0.15;

/**
 * Contours are evenly spaced in the logarithm, so that the floor of a valley has some.
 * @param {Landscape} landscape
 */
function surface({ x, y, losses }) {
  const { card, good, muted } = palette();
  /** @param {number | null} loss */
  const height = (loss) => (loss === null ? null : Math.log10(Math.max(loss, 1e-12)));
  const z = losses.map((row) => row.map(height));
  const heights = z.flat().filter((each) => each !== null);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const tickvals = [0.03, 0.5, 0.97].map((share) => low + share * (high - low));
  const ticktext = tickvals.map((each) => precise(10 ** each, high - low < 0.1 ? 5 : 2));
  /** @param {string} colour  @param {number} share */
  const tint = (colour, share) => `rgb(${mix(rgb(card), rgb(colour), share)})`;
  return {
    ...{ type: "contour", x, y, z, ncontours: LEVELS, hoverinfo: "text" },
    text: losses.map((row) =>
      row.map((loss) => (loss === null ? say("compare.overflow") : short(loss))),
    ),
    colorscale: [
      [0, tint(good, 0.5)],
      [0.45, tint(muted, 0.07)],
      [1, tint(muted, 0.6)],
    ],
    line: { color: `${muted}70`, width: 0.7 },
    colorbar: {
      tickvals,
      ticktext,
      title: { text: say("compare.axis_loss") },
      thickness: 10,
      outlinewidth: 0,
    },
  };
}

/** Against the gradient, at a fixed length. @param {Landscape} landscape */
function downhill({ here, gradient, y }) {
  const size = Math.hypot(...(gradient ?? [0]));
  if (!gradient || !size) return [];
  const scale = (ARROW_LENGTH * (y[y.length - 1] - y[0])) / size;
  const [tipX, tipY] = here.map((start, i) => start - scale * gradient[i]);
  const tail = { ax: here[0], ay: here[1], axref: "x", ayref: "y" };
  const look = { arrowcolor: palette().gradient, arrowwidth: 2.5, arrowhead: 2, text: "" };
  return [{ x: tipX, y: tipY, ...tail, ...look }];
}

/**
 * @param {Landscape} landscape  @param {number[]} steps Those of the path.  @param {number} now
 * @param {string[]} names  @returns {Figure}
 */
export function landscapeFigure(landscape, steps, now, names) {
  const { ink, card } = palette();
  const { x, y, here, path } = landscape;
  const stops = path.map((point, i) => ({ point, step: steps[i] }));
  const present = { point: here, step: now };
  /** @param {typeof stops} part  @param {string} dash */
  const trail = (part, dash) => ({
    ...{ x: part.map(({ point }) => point[0]), y: part.map(({ point }) => point[1]) },
    ...{ mode: "lines+markers", line: { color: ink, width: 2, dash }, hoverinfo: "text" },
    marker: { color: ink, size: dash === "solid" ? 4.5 : 3 },
    hovertext: part.map(({ step }) => say("compare.path_point_tip", { step })),
    customdata: part.map(({ step }) => step),
  });
  const marker = { color: card, size: 11, line: { color: ink, width: 2.5 } };
  const ends = stops.length > 1 ? [stops.slice(0, 2), stops.slice(-2).reverse()] : [];
  const labels = ends
    .filter(([end]) => end.step !== now)
    .map(([{ point, step }, neighbour]) => {
      const away = neighbour.point[1] > point[1] ? -1 : 1;
      const look = { showarrow: false, font: { color: ink }, bgcolor: `${card}cc` };
      const text = say("compare.path_end", { step });
      return { x: point[0], y: point[1], yshift: 1.3 * away * rem(), text, ...look };
    });
  /** @param {number[]} values  @param {string} name */
  const axis = (values, name) => {
    const range = [values[0], values[values.length - 1]];
    return { ...axisTitle(name), range, showgrid: false, ticks: "", constrain: "domain" };
  };
  return {
    data: [
      surface(landscape),
      trail([...stops.filter(({ step }) => step < now), present], "solid"),
      trail([present, ...stops.filter(({ step }) => step > now)], "dot"),
      { x: [here[0]], y: [here[1]], mode: "markers", marker, hoverinfo: "skip" },
    ],
    layout: {
      xaxis: axis(x, names[0]),
      // With one scale for both axes, the gradient crosses the contours at right angles.
      yaxis: { ...axis(y, names[1]), scaleanchor: "x" },
      hovermode: "closest",
      annotations: [...labels, ...downhill(landscape)],
    },
  };
}
