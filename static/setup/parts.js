/** The parts of the page that `#embed=…` can name. No DOM. */

/** @typedef {{name: string, label: string, selector: string}} Part */

/** @param {string} name  @param {string} label  @returns {Part} */
const part = (name, label, selector = `[data-part="${name}"]`) => ({ name, label, selector });

/** @type {Record<string, Part[]>} */
export const GROUPS = {
  Controls: [
    part("reset", "Reset", "#reset"),
    part("step", "Step and Back", "#back, #step, #finish"),
    part("play", "Play", "#play"),
    part("speed", "Speed and breakpoints", "#speed, #breakpoints"),
    part("rate", "Learning rate", "#rate"),
    part("readouts", "Epoch, loss and accuracy", "#readouts"),
    part("menu", "Pages and file menu", "#masthead"),
  ],
  Cards: [
    part("diagram", "Diagram", "#network"),
    part("explanation", "Explanation", "#explanation"),
    part("prediction", "Prediction", "#prediction"),
    part("loss", "Loss curve", "#loss-card"),
    part("views", "Training views", "#views"),
    part("diagnosis", "Diagnosis", "#diagnosis"),
  ],
  "Set-up": [
    part("sets", "Data sets"),
    part("file", "Your file"),
    part("draw", "Draw points"),
    part("more-data", "More data and noise"),
    part("layers", "Hidden layers"),
    part("neurons", "Neurons"),
    part("activation", "Activation"),
    part("more-network", "Inputs, loss, first weights"),
    part("optimizer", "Optimiser"),
    part("batch", "Batch size"),
    part("more-training", "Regularisation, schedule"),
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
