/** The tokens' vectors on a map, with the neighbours of the chosen one. */
/** @import {Box} from "../core/heatmaps.js" */
/** @import {WordMap} from "../core/replies.js" */
/** @import {Lab} from "../core/types.js" */
import { el, freshContext, rem, setText } from "../core/dom.js";
import { percent } from "../core/format.js";
import { say } from "../core/messages.js";
import { onThemeChange, palette } from "../core/palette.js";
import { row, rows } from "../core/tensors.js";
import { box, overlap } from "../diagram/boxes.js";
import { enlargeButton } from "./lazy.js";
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
 * Every token has a dot, and its name where that covers no other. The chosen ones come first.
 * @param {HTMLCanvasElement} canvas  @param {WordMap} map  @param {string[]} names
 * @param {number[]} chosen A token, and then its neighbours.
 */
function drawMap(canvas, map, names, chosen) {
  const { ink, muted, edge, font } = palette();
  const context = freshContext(canvas, canvas.clientWidth, canvas.clientHeight);
  const places = placesOf(map, canvas);
  const drawn = chosen.filter((token) => places.has(token));
  const at = (/** @type {number} */ token) => /** @type {[number, number]} */ (places.get(token));
  context.beginPath();
  for (const token of drawn.slice(1)) {
    context.moveTo(...at(drawn[0]));
    context.lineTo(...at(token));
  }
  Object.assign(context, { strokeStyle: edge, lineWidth: 1 }).stroke();
  const size = 0.78 * rem();
  /** @type {Box[]} */
  const taken = [];
  for (const token of new Set([...drawn, ...map.tokens])) {
    const [[x, y], near] = [at(token), drawn.includes(token)];
    context.fillStyle = near ? ink : muted;
    context.font = `${near ? 600 : 400} ${size}px ${font}`;
    context.fillRect(x - 1.3, y - 1.3, 2.6, 2.6);
    const { width } = context.measureText(names[token]);
    const corners = [-size - 1, 1].flatMap((down) =>
      [2, -width - 2].map((by) => [x + by, y + down]),
    );
    const place = corners
      .map(([left, top]) => box(left, top, width, size))
      .filter((each) => each.x >= 0 && each.x + width <= canvas.clientWidth)
      .find((each) => !taken.some((other) => overlap(each, other)));
    if (!place) continue;
    taken.push(place);
    context.fillText(names[token], place.x, place.y + 0.8 * size);
  }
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
    drawMap(canvas, map, names, [map.tokens[k], ...near]);
  };
  menu.addEventListener("change", draw);
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    if (!map) return;
    const places = [...placesOf(map, canvas).values()];
    const distances = places.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY));
    menu.selectedIndex = distances.indexOf(Math.min(...distances));
    draw();
  });
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(canvas);
  onThemeChange(draw);

  const content = el("div", { class: "word-map" }, canvas, el("p", {}, menu, nearest));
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
