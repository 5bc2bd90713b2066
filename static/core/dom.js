/** Making and finding elements. Text always goes in as text, never as markup. */
import { say } from "./messages.js";

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * `el("button", {class: "chip", onclick: run}, "Go")`. An attribute that is false or null is left out.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag  @param {Record<string, any>} attributes  @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined)
      node.setAttribute(name, value);
  }
  for (const child of children) {
    if (child || child === 0) node.append(child instanceof Node ? child : String(child));
  }
  return node;
}

/**
 * The element of the page's template that has this id.
 * @template {HTMLElement} [E=HTMLElement]
 * @param {string} id  @param {new () => E} [type]  @returns {E}
 */
export function byId(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof (type ?? HTMLElement))) throw new Error(`The page has no #${id}.`);
  return /** @type {E} */ (node);
}

/**
 * Leaves the node alone if it already says so, which spares a layout.
 * @param {Node} node  @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {Map<string, Promise<void>>} */
const loaded = new Map();

/** @param {string} address  @param {HTMLElement} node */
function loadOnce(address, node) {
  let loading = loaded.get(address);
  if (!loading) {
    loading = new Promise((resolve, reject) => {
      node.addEventListener("load", () => resolve());
      node.addEventListener("error", () => {
        loaded.delete(address);
        reject(new Error(say("core.not_loaded", { address })));
      });
      document.head.append(node);
    });
    loaded.set(address, loading);
  }
  return loading;
}

/** @param {URL} url Such as `new URL("./x.css", import.meta.url)`. */
export const loadStyle = ({ href }) => loadOnce(href, el("link", { rel: "stylesheet", href }));

/** @param {string} src */
export const loadScript = (src) => loadOnce(src, el("script", { src }));

/**
 * A function that runs `draw` once before the next paint, however often it is called.
 * @param {() => void} draw
 */
export function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}

/**
 * A function that runs `act` soon, but at most once in `ms`.
 * @param {() => void} act  @param {number} ms
 */
export function throttled(act, ms) {
  let last = -ms;
  let waiting = false;
  const run = () => {
    last = performance.now();
    waiting = false;
    act();
  };
  return () => {
    if (waiting) return;
    waiting = true;
    setTimeout(run, last + ms - performance.now());
  };
}

/**
 * Clear a canvas and size it for the screen, so that drawing is in CSS pixels.
 * @param {HTMLCanvasElement} canvas  @param {number} width  @param {number} height
 */
export function freshContext(canvas, width, height) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

/** The size of 1rem in pixels, which follows the window. */
export const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** Text whose `backticked` parts are set as code. @param {string} text */
export const withCode = (text) =>
  text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? el("code", {}, part) : part));

/** Show a message, which may have `code` in it. @param {Element} node  @param {string} text */
export function setMessage(node, text) {
  if (node.textContent !== text) node.replaceChildren(...withCode(text));
}
