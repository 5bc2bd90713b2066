/** The parts of the page that `#embed=…` can name. No DOM. */

/** @typedef {{name: string, selector: string}} Part */

/** @param {string} name  @returns {Part} */
const part = (name, selector = `[data-part="${name}"]`) => ({ name, selector });

/** @type {Record<string, Part[]>} */
export const GROUPS = {
  controls: [
    part("reset", "#reset"),
    part("step", "#back, #step, #finish"),
    part("play", "#play"),
    part("speed", "#speed, #breakpoints"),
    part("rate", "#rate"),
    part("readouts", "#readouts"),
    part("menu", "#masthead"),
  ],
  cards: [
    part("diagram", "#network"),
    part("explanation", "#explanation"),
    part("prediction", "#prediction"),
    part("loss", "#loss-card"),
    part("views", "#views"),
    part("diagnosis", "#diagnosis"),
  ],
  setup: [
    part("examples"),
    part("sets"),
    part("file"),
    part("draw"),
    part("more-data"),
    part("layers"),
    part("neurons"),
    part("activation"),
    part("more-network"),
    part("optimizer"),
    part("batch"),
    part("more-training"),
  ],
};

export const PARTS = Object.values(GROUPS).flat();

/** What a bare `#embed` shows. */
export const DEFAULT_PARTS = ["reset", "step", "play", "rate", "diagram", "prediction", "loss"];

/** Read the value of `embed`. @param {string} text */
export function readParts(text) {
  const names = text.split(/[\s,]+/).filter(Boolean);
  const known = (/** @type {string} */ name) => PARTS.some((each) => each.name === name);
  const shown = names.filter(known);
  return {
    shown: shown.length ? shown : DEFAULT_PARTS,
    unknown: names.filter((name) => !known(name)),
  };
}
