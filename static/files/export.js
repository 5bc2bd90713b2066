/** The Export dialog: the model, its numbers and its pictures. */
/** @import {Lab, Moment} from "../core/types.js" */
import { post } from "../core/api.js";
import { charts } from "../core/charts.js";
import { byId, el, loadStyle } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { whole } from "../core/format.js";
import { bytesOf } from "../core/tensors.js";
import { runOf } from "./moments.js";
import { chartFile, diagramPng } from "./pictures.js";
import { download, stemOf } from "./save.js";

/**
 * @typedef {() => Promise<[Blob, string]>} Maker Gives a file and its name.
 * @typedef {{name: string, about: string, formats: Record<string, Maker>}} Item
 */

/** @param {Moment} moment  @param {string} to  @returns {Maker} */
const fromServer = (moment, to) => async () => {
  const [run, curves] = [runOf(moment), to === "curves" ? moment.history.curves : {}];
  const { name, file } = await post("export", { run, to, curves });
  // Python can import a model only under a plain name.
  const named = name.endsWith(".py") ? name : `${stemOf(run)}-${name}`;
  return [new Blob([bytesOf({ shape: [], uint8: file })]), named];
};

/** @param {Moment} moment  @returns {Item[]} */
function models(moment) {
  return [
    ["NumPy", "A short script with predict(x).", ".py"],
    ["PyTorch", "An nn.Sequential that you can train further.", ".py"],
    ["ONNX", "For other languages and runtimes, in float32.", ".onnx"],
  ].map(([name, about, format]) => {
    return { name, about, formats: { [format]: fromServer(moment, name.toLowerCase()) } };
  });
}

/** @param {Moment} moment  @returns {Item[]} */
function numbers(moment) {
  return [
    ["Curves", "Loss, accuracy and rate, through the run."],
    ["Predictions", "A row for each training and test sample."],
  ].map(([name, about]) => {
    return { name, about, formats: { CSV: fromServer(moment, name.toLowerCase()) } };
  });
}

/** Those that are on screen. @param {Moment} moment  @returns {Item[]} */
function pictures(moment) {
  const stem = stemOf(runOf(moment));
  const drawn = [...charts].filter(({ plot }) => plot.offsetWidth && "data" in plot);
  /** @type {Item[]} */
  const items = drawn.map((chart) => {
    const name = `${stem}-${chart.title.toLowerCase().replace(/[^\p{L}\d]+/gu, "-")}`;
    /** @param {"svg" | "png"} format  @returns {Maker} */
    const as = (format) => async () => [await chartFile(chart, format), `${name}.${format}`];
    return { name: chart.title, about: "", formats: { SVG: as("svg"), PNG: as("png") } };
  });
  if (!byId("diagram").offsetWidth) return items;
  const caption = () => `After ${whole(moment.step)} updates · ${byId("stage").textContent}`;
  /** @type {Maker} */
  const PNG = async () => [await diagramPng(caption()), `${stem}-diagram.png`];
  return [{ name: "Diagram", about: "", formats: { PNG } }, ...items];
}

/** @param {Item} item  @param {HTMLElement} status */
function row({ name, about, formats }, status) {
  const buttons = Object.entries(formats).map(([format, make]) => {
    const label = `${name} as ${format}`;
    const button = el("button", { "aria-label": label, "data-tip": `Download ${label}.` }, format);
    button.addEventListener("click", async () => {
      if (button.ariaDisabled) return;
      button.ariaDisabled = "true";
      Object.assign(status, { textContent: `Preparing ${label}…`, className: "note" });
      try {
        const [blob, fileName] = await make();
        download(blob, fileName);
        status.textContent = `Downloaded ${fileName}.`;
      } catch (error) {
        const textContent = `${label} failed. ${/** @type {Error} */ (error).message}`;
        Object.assign(status, { textContent, className: "failure" });
      }
      button.ariaDisabled = null;
    });
    return button;
  });
  return el("li", {}, el("p", {}, name, " ", el("span", { class: "note" }, about)), ...buttons);
}

/** @param {Lab} lab */
export async function openExport(lab) {
  lab.pause();
  await loadStyle(new URL("./files.css", import.meta.url));
  const { moment } = lab;
  if (!moment) return;
  const status = el("p", { class: "note", role: "status" });
  /** @param {string} title  @param {string} about  @param {Item[]} items */
  const section = (title, about, items) =>
    el(
      "section",
      {},
      el("h3", {}, title, " ", el("span", { class: "note" }, about)),
      el("ul", {}, ...items.map((item) => row(item, status))),
    );
  const own = moment.history.spec.data.name === "own";
  const dialog = openDialog(
    "Export",
    own
      ? section("Model", "is your own code, so there is none to write. Save keeps its weights.", [])
      : section("Model", "with its preprocessing, so it takes raw rows", models(moment)),
    section("Numbers", "", numbers(moment)),
    section("Pictures", "of what is on screen", pictures(moment)),
    status,
  );
  dialog.classList.add("files");
}
