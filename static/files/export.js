/** The Export dialog: the model, its numbers and its pictures. */
/** @import {Shown} from "../core/lab.js" */
/** @import {Lab, Requests} from "../core/types.js" */
import { call } from "../core/call.js";
import { charts } from "../core/charts.js";
import { byId, el, setMessage } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { say } from "../core/messages.js";
import { chartFile, diagramPng } from "./pictures.js";
import { blobOf, download, stemOf } from "./save.js";

/**
 * @typedef {() => Promise<[Blob, string]>} Maker Gives a file and its name.
 * @typedef {{name: string, about: string, formats: Record<string, Maker>}} Item
 */

/** @param {Shown} shown  @param {string} to  @returns {Maker} */
const fromServer = (shown, to) => async () => {
  const [run, curves] = [shown.run, to === "curves" ? shown.history.curves : {}];
  const { name, file } = await call(
    "export",
    /** @type {Requests["export"]} */ ({ run, to, curves }),
  );
  // Python can import a model only under a plain name.
  const named = name.endsWith(".py") ? name : `${stemOf(run)}-${name}`;
  return [blobOf(file), named];
};

/** @param {Shown} shown  @returns {Item[]} */
function models(shown) {
  return [
    ["numpy", "NumPy", say("files.export_numpy_about"), ".py"],
    ["pytorch", "PyTorch", say("files.export_pytorch_about"), ".py"],
    ["onnx", "ONNX", say("files.export_onnx_about"), ".onnx"],
  ].map(([to, name, about, format]) => ({
    name,
    about,
    formats: { [format]: fromServer(shown, to) },
  }));
}

/** @param {Shown} shown  @returns {Item[]} */
function numbers(shown) {
  return [
    ["curves", say("files.export_curves"), say("files.export_curves_about")],
    ["predictions", say("files.export_predictions"), say("files.export_predictions_about")],
  ].map(([to, name, about]) => ({ name, about, formats: { CSV: fromServer(shown, to) } }));
}

/** Those that are on screen. @param {Shown} shown  @returns {Item[]} */
function pictures(shown) {
  const stem = stemOf(shown.run);
  const drawn = [...charts].filter(({ plot }) => plot.offsetWidth && "data" in plot);
  /** @type {Item[]} */
  const items = drawn.map((chart) => {
    const name = `${stem}-${chart.title.toLowerCase().replace(/[^\p{L}\d]+/gu, "-")}`;
    /** @param {"svg" | "png"} format  @returns {Maker} */
    const as = (format) => async () => [await chartFile(chart, format), `${name}.${format}`];
    return { name: chart.title, about: "", formats: { SVG: as("svg"), PNG: as("png") } };
  });
  if (!byId("diagram").offsetWidth) return items;
  const caption = () =>
    say("files.diagram_caption", { count: shown.run.step, stage: byId("stage").textContent });
  /** @type {Maker} */
  const PNG = async () => [await diagramPng(caption()), `${stem}-diagram.png`];
  return [{ name: say("files.export_diagram"), about: "", formats: { PNG } }, ...items];
}

/** @param {Item} item  @param {HTMLElement} status */
function row({ name, about, formats }, status) {
  const buttons = Object.entries(formats).map(([format, make]) => {
    const values = { name, format };
    const [label, tip] = [say("files.export_item", values), say("files.export_item_tip", values)];
    const button = el("button", { "aria-label": label, "data-tip": tip }, format);
    button.addEventListener("click", async () => {
      if (button.ariaDisabled) return;
      button.ariaDisabled = "true";
      status.textContent = say("files.export_preparing", values);
      status.className = "note";
      try {
        const [blob, fileName] = await make();
        download(blob, fileName);
        status.textContent = say("files.export_downloaded", { file: fileName });
      } catch (error) {
        const reason = /** @type {Error} */ (error).message;
        setMessage(status, say("files.export_item_failed", { ...values, reason }));
        status.className = "failure";
      }
      button.ariaDisabled = null;
    });
    return button;
  });
  return el("li", {}, el("p", {}, name, " ", el("span", { class: "note" }, about)), ...buttons);
}

/** Its **starred** words stand out, and the rest is set as a note. @param {string} text */
function heading(text) {
  const parts = text
    .split("**")
    .map((part, i) => (i % 2 ? part : part && el("span", { class: "note" }, part)));
  return el("h3", {}, ...parts);
}

/** @param {Lab} lab */
export async function openExport(lab) {
  lab.pause();
  const { shown } = lab;
  if (!shown) return;
  const status = el("p", { class: "note", role: "status" });
  /** @param {string} title  @param {Item[]} items */
  const section = (title, items) =>
    el("section", {}, heading(title), el("ul", {}, ...items.map((item) => row(item, status))));
  const own = shown.history.spec.data.name === "own";
  const dialog = openDialog(
    say("files.export"),
    own
      ? section(say("files.export_heading_own_model"), [])
      : section(say("files.export_heading_model"), models(shown)),
    section(say("files.export_heading_numbers"), numbers(shown)),
    section(say("files.export_heading_pictures"), pictures(shown)),
    status,
  );
  dialog.classList.add("files");
}
