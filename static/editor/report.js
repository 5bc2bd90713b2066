/** All that `check` says of a file, and what the file printed. */
/** @import {Child} from "../core/dom.js" */
/** @import {CheckedFile, CheckedPart, Output, Remark} from "../core/replies.js" */
/** @import {Result} from "./session.js" */
import { el, withCode } from "../core/dom.js";
import { say } from "../core/messages.js";

/**
 * @typedef {object} Intents
 * @property {(remark: Remark) => void} goTo
 * @property {(remark: Remark) => Child} mend
 * @property {() => void} openModel
 */

/** @param {string} text  @param {string} [kind] */
const sentence = (text, kind) => text && el("p", { class: kind }, ...withCode(text));

/** Those that mark a line, each with its mark. @param {Result} result  @returns {[Remark, string][]} */
export function markedRemarks({ checked, output }) {
  const findings = checked?.findings ?? [];
  /** @type {[Remark, string][]} */
  const wrong = findings.map((each, k) => [each, k || checked?.layers.length ? "wrong" : "first"]);
  return output?.error ? [[output.error, "error"], ...wrong] : wrong;
}

export class Report {
  #namesFiles = false;

  /** @param {Intents} intents */
  constructor(intents) {
    this.intents = intents;
  }

  /** @param {Result} result  @returns {Child[]} */
  nodes({ checked, output, listing, ran, doing, problem }) {
    this.#namesFiles = (ran?.files.filter((file) => "text" in file).length ?? 0) > 1;
    const model = el(
      "button",
      { class: "open-model", disabled: !!doing, "data-tip": say("editor.open_model_tip") },
      say("editor.open_model"),
    );
    model.addEventListener("click", this.intents.openModel);
    const error = output?.error;
    return [
      ...(checked ? this.#checked(checked, error) : []),
      ...(listing?.notes ?? []).map((note) => sentence(note, "note")),
      checked?.has_model && !!listing && model,
      sentence(problem, "trouble"),
      output && this.#output(output, !listing?.steps.length),
    ];
  }

  /** @param {CheckedFile} file  @param {Remark | null} [error]  @returns {Child[]} */
  #checked(file, error) {
    const { verdict, summary, trained, layers, notes } = file;
    const inLayers = layers.flatMap((layer) => layer.findings.map(({ message }) => message));
    const own = file.findings.filter(({ message }) => !inLayers.includes(message));
    // A program's layers are judged by what it runs, so only their notes add anything.
    const ofParts = !trained.length && !summary && !own.length;
    const rows = layers.filter((layer) => ofParts || layer.warnings.length);
    const unsure = rows.some((layer) => layer.verdict === "unchecked");
    const title = ofParts && unsure && verdict === "right" ? say("editor.rest_right") : null;
    return [
      el("h3", { "data-verdict": verdict }, title ?? say(`graph.verdict_${verdict}`)),
      ...own.flatMap((finding) => this.#remark(finding)),
      ...(error ? this.#remark(error, "trouble") : []),
      sentence(summary, error && verdict === "unchecked" ? "note" : undefined),
      verdict === "right" &&
        trained.length > 0 &&
        sentence(say("editor.trained", { names: trained.join(", ") }), "note"),
      ...file.warnings.flatMap((note) => this.#remark(note, "note")),
      rows.length > 0 && el("table", {}, el("tbody", {}, ...rows.map((row) => this.#row(row)))),
      ...notes.map((fault) => sentence(say("editor.went_on", { fault }), "note")),
    ];
  }

  /** @param {CheckedPart} layer */
  #row({ name, verdict, summary, findings, warnings }) {
    return el(
      "tr",
      {},
      el(
        "th",
        { scope: "row" },
        name,
        el("b", { "data-verdict": verdict }, say(`graph.badge_${verdict}`)),
      ),
      el(
        "td",
        {},
        ...findings.flatMap((finding) => this.#remark(finding)),
        sentence(summary, "note"),
        ...warnings.flatMap((note) => this.#remark(note, "note")),
      ),
    );
  }

  /** @param {Remark} remark  @param {string} [kind]  @returns {Child[]} */
  #remark(remark, kind) {
    const { file, cell, line, message } = remark;
    const onclick = () => this.intents.goTo(remark);
    const words = cell
      ? say("editor.line_of_cell", { line: line ?? 0, cell })
      : this.#namesFiles
        ? say("editor.line_of_file", { line: line ?? 0, file: file ?? "" })
        : say("editor.line", { line: line ?? 0 });
    const place = !!line && el("button", { class: "chip", onclick }, words);
    return [el("p", { class: kind }, place, ...withCode(message)), this.intents.mend(remark)];
  }

  /** @param {Output} output  @param {boolean} open */
  #output({ text, stopped }, open) {
    if (!text && !stopped) return null;
    return el(
      "details",
      { open },
      el("summary", {}, say("editor.output")),
      text && el("pre", { tabindex: 0, role: "group", "aria-label": say("editor.output") }, text),
      ...(stopped ? this.#remark(stopped, "note") : []),
    );
  }
}
