/** The page's colours, for canvases and charts. They are defined once, in base.css. */

/** @typedef {[number, number, number]} Rgb */

const NAMES = /** @type {const} */ ([
  ...["ink", "muted", "line", "card", "sunken"],
  ...["positive", "negative", "gradient", "good", "edge"],
]);
const CLASS_COLOURS = 12;
const dark = matchMedia("(prefers-color-scheme: dark)");

function read() {
  const style = getComputedStyle(document.documentElement);
  const value = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const named = /** @type {Record<(typeof NAMES)[number], string>} */ (
    Object.fromEntries(NAMES.map((name) => [name, value(name)]))
  );
  const classes = Array.from({ length: CLASS_COLOURS }, (_, k) => value(`class-${k}`));
  const [zero, up, down] = [named.sunken, named.positive, named.negative].map(rgb);
  /** The pixel for each byte of a heat map, where 128 is zero.
   * @param {Rgb} above  @param {number} strongest */
  const pixels = (above, strongest) =>
    Uint32Array.from({ length: 256 }, (_, byte) => {
      const share = (strongest * Math.abs(byte - 128)) / 127;
      const [r, g, b] = mix(zero, byte > 128 ? above : down, Math.min(1, share));
      return (255 << 24) | (b << 16) | (g << 8) | r;
    });
  const [signs, vivid, inks] = [pixels(up, 0.78), pixels(up, 1), pixels(rgb(named.ink), 1)];
  return { ...named, classes, signs, vivid, inks, font: value("sans") };
}

/** @type {ReturnType<typeof read> | null} */
let current = null;
dark.addEventListener("change", () => (current = null));

export const palette = () => (current ??= read());

/** @param {() => void} redraw */
export const onThemeChange = (redraw) => dark.addEventListener("change", redraw);

/** @param {number} k */
export const classColour = (k) => palette().classes[k % CLASS_COLOURS];

/** @param {number} value */
export const signColour = (value) => (value < 0 ? palette().negative : palette().positive);

/** @param {string} hex  @returns {Rgb} */
export function rgb(hex) {
  const number = parseInt(hex.slice(1), 16);
  return [number >> 16, (number >> 8) & 255, number & 255];
}

/** @param {Rgb} from  @param {Rgb} to  @param {number} share  @returns {Rgb} */
export function mix(from, to, share) {
  return /** @type {Rgb} */ (from.map((start, i) => Math.round(start + (to[i] - start) * share)));
}
