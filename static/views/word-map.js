/** The tokens' vectors on a map, with the neighbours of the chosen one. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {WordMap} from "../core/replies.js" */
/** @import {Lab} from "../core/types.js" */
import { el, freshContext, rem, setText } from "../core/dom.js";
import { percent } from "../core/format.js";
import { say } from "../core/messages.js";
import { onThemeChange, palette } from "../core/palette.js";
import { row, rows } from "../core/tensors.js";
import { enlargeButton } from "./lazy.js";
import { MapLabels } from "./map-labels.js";
import { pollView } from "./refresh.js";

const EVERY_MS = 100;
const NEIGHBOURS = 4;
const FIRST_CHOSEN = "king";

/** Where each token lies on a canvas. @param {WordMap} map  @param {HTMLCanvasElement} canvas */
function placesOf({ tokens, points }, { clientWidth: width, clientHeight: height }) {
  const [across, down] = [width / 2 - 1.6 * rem(), height / 2 - rem()];
  const places = rows(points).map(([x, y = 0]) => [width / 2 + x * across, height / 2 - y * down]);
  return new Map(tokens.map((token, k) => [token, places[k]]));
}

/**
 * Every token has a dot, and its name nearby if there is room. The chosen ones always have theirs.
 * @param {HTMLCanvasElement} canvas  @param {WordMap} map  @param {string[]} names
 * @param {number[]} chosen A token, and then its neighbours.  @returns {number} How many are named.
 */
function drawMap(canvas, map, names, chosen) {
  const { ink, muted, edge, sunken, font } = palette();
  const { clientWidth: width, clientHeight: height } = canvas;
  const [context, places] = [freshContext(canvas, width, height), placesOf(map, canvas)];
  const [size, labels] = [0.76 * rem(), new MapLabels(width, height, places.values())];
  const drawn = chosen.filter((token) => places.has(token));
  const at = (/** @type {number} */ token) => /** @type {number[]} */ (places.get(token));
  /** @param {number[]} from  @param {number[]} to  @param {string} strokeStyle */
  const join = ([x0, y0], [x1, y1], strokeStyle) => {
    context.beginPath();
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
    Object.assign(context, { strokeStyle, lineWidth: 0.7 }).stroke();
  };
  for (const token of drawn.slice(1)) join(at(drawn[0]), at(token), muted);
  let named = 0;
  for (const token of new Set([...drawn, ...map.tokens])) {
    const [[x, y], near] = [at(token), drawn.includes(token)];
    context.fillStyle = near ? ink : muted;
    context.font = `${near ? 600 : 400} ${size}px ${font}`;
    context.fillRect(x - 1.3, y - 1.3, 2.6, 2.6);
    const [length, reach] = [context.measureText(names[token]).width, near ? height : height / 8];
    const place = labels.place([x, y], length + 2, 0.9 * size, reach);
    if (!place) continue;
    if (place.tip) join([x, y], place.tip, edge);
    const [left, base] = [place.x + 1, place.y + 0.75 * size];
    Object.assign(context, { strokeStyle: sunken, lineWidth: 3, lineJoin: "round" });
    if (near) context.strokeText(names[token], left, base);
    context.fillText(names[token], left, base);
    named++;
  }
  return named;
}

/** @param {Lab} lab  @param {boolean} alone Whether it is a card of its own.
 * @returns {import("./card.js").View} */
export function wordMap(lab, alone = false) {
  /** @type {WordMap | null} */
  let map = null;
  let listed = "";
  const canvas = el("canvas", { role: "img", "aria-label": say("text.map") });
  const tip = say("text.near_tip");
  const menu = el("select", { "aria-label": say("text.near"), "data-tip": tip });
  const nearest = el("span", { class: "nearest", "data-tip": tip });
  const [unnamed, pointed] = [el("small"), el("bdi", { class: "pointed", hidden: true })];

  const draw = () => {
    const names = lab.state.scene?.output_names ?? [];
    if (!map || map.tokens.some((token) => token >= names.length)) {
      freshContext(canvas, canvas.clientWidth, canvas.clientHeight);
      return setText(nearest, "");
    }
    const labels = map.tokens.map((token) => names[token]);
    if (listed !== JSON.stringify(labels)) {
      listed = JSON.stringify(labels);
      menu.replaceChildren(...labels.map((label) => el("option", {}, label)));
      menu.selectedIndex = Math.max(0, labels.indexOf(FIRST_CHOSEN));
    }
    const k = menu.selectedIndex;
    const [near, cosines] = [map.neighbours[k].slice(0, NEIGHBOURS), row(map.cosines, k)];
    const item = (/** @type {number} */ token, /** @type {number} */ i) =>
      el("span", {}, el("bdi", {}, names[token]), el("small", {}, ` ${cosines[i].toFixed(2)}`));
    nearest.replaceChildren(...near.map(item));
    canvas.dataset.tip = say("text.map_tip", { share: percent(map.captured) });
    const named = drawMap(canvas, map, names, [map.tokens[k], ...near]);
    const counts = { named, all: labels.length };
    setText(unnamed, named < labels.length ? say("text.map_named", counts) : "");
  };
  menu.addEventListener("change", draw);
  /** @param {WordMap} map  @param {MouseEvent} event */
  const dotNear = (map, { offsetX, offsetY }) => {
    const places = [...placesOf(map, canvas).values()];
    const distances = places.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
    const k = distances.indexOf(Math.min(...distances));
    return { k, place: places[k] };
  };
  canvas.addEventListener("click", (event) => {
    if (map) menu.selectedIndex = dotNear(map, event).k;
    draw();
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!map) return;
    const { k, place } = dotNear(map, event);
    setText(pointed, menu.options[k]?.text ?? "");
    Object.assign(pointed.style, { left: `${place[0]}px`, top: `${place[1]}px` });
    pointed.hidden = false;
  });
  canvas.addEventListener("pointerleave", () => (pointed.hidden = true));
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(canvas);
  onThemeChange(draw);

  const picture = el("div", { class: "dots" }, canvas, pointed, unnamed);
  const content = el("div", { class: "word-map" }, picture, el("p", {}, menu, nearest));
  const title = say("text.map");
  if (alone) {
    content.prepend(el("header", {}, el("h2", {}, title), enlargeButton(lab, title, content)));
  }
  const start = () =>
    pollView(lab, "word_map", EVERY_MS, canvas, (answer) => {
      map = answer;
      draw();
    });
  return { node: el("div", { class: alone && "card" }, content), start };
}
