/** A program's text, with the present line, and a mark on each line that has been judged. */
/** @import {Listing, ListedFile, ListedStep} from "../core/replies.js" */
import { el, setText } from "../core/dom.js";
import { say } from "../core/messages.js";

/**
 * What each line shows once `step` has run. A line that was ever wrong stays so.
 * @param {(ListedStep | null)[]} steps  @param {number} step  @param {number | null} culprit
 */
function marksAt(steps, step, culprit) {
  /** @type {Map<number, string>} */
  const marks = new Map();
  steps.forEach((each, k) => {
    if (!each) return;
    const before = marks.get(each.line);
    if (k > step) marks.set(each.line, before ?? "ahead");
    else if (k === culprit) marks.set(each.line, "first");
    else if (before !== "first" && before !== "wrong")
      marks.set(each.line, each.mark ?? before ?? "");
  });
  return marks;
}

export class SourceView {
  #name = el("h2");
  #about = el("span", { class: "note" });
  #files = el("select", { "aria-label": say("graph.file") });
  #lines = el("div", { class: "source-lines", tabindex: 0, role: "group" });
  foot = el("footer");
  node = el(
    "section",
    { class: "source-card card" },
    el("header", {}, this.#name, this.#files, this.#about),
    this.#lines,
    this.foot,
  );
  /** @type {Listing | null} */
  #listing = null;
  #file = -1;
  #step = 0;
  /** By line. @type {Map<number, HTMLElement>} */
  #rows = new Map();

  /** @param {(step: number) => void} goTo */
  constructor(goTo) {
    this.goTo = goTo;
    this.#files.hidden = true;
    this.#lines.ariaLabel = say("graph.source");
    this.#files.addEventListener("change", () => this.show(this.#step, this.#files.selectedIndex));
  }

  /** @param {Listing} listing  @param {string} about */
  open(listing, about) {
    [this.#listing, this.#file] = [listing, -1];
    setText(this.#name, listing.name);
    setText(this.#about, about);
    this.#files.replaceChildren(...listing.files.map(({ name }) => el("option", {}, name)));
    this.#files.hidden = listing.files.length < 2;
    this.#name.hidden = !this.#files.hidden;
  }

  /** The next time that a line runs, or else the first. @param {number} line */
  #goToLine(line) {
    const steps = (this.#listing?.steps ?? []).flatMap((each, k) =>
      each?.file === this.#file && each.line === line ? [k] : [],
    );
    this.goTo(steps.find((step) => step > this.#step) ?? steps[0]);
  }

  /** @param {ListedFile} file  @param {Set<number>} stepped */
  #list({ lines, cells }, stepped) {
    this.#rows.clear();
    const rows = lines.flatMap((tokens, k) => {
      const [line, [cell, number]] = [k + 1, cells[k] ?? [0, k + 1]];
      const code = tokens.map(([kind, text]) =>
        kind === "plain" || kind === "name" ? text : el("span", { class: `token-${kind}` }, text),
      );
      const words = cell
        ? say("graph.go_to_line_of_cell", { line: number, cell })
        : say("graph.go_to_line", { line: number });
      const label = { "aria-label": words };
      const row = el(
        "div",
        { class: "source-line", "data-line": line },
        stepped.has(line) ? el("button", label, number) : el("i", {}, number),
        el("code", {}, ...code),
        el("b"),
      );
      if (stepped.has(line)) {
        row.classList.add("stepped");
        row.addEventListener("click", () => getSelection()?.isCollapsed && this.#goToLine(line));
      }
      this.#rows.set(line, row);
      const heading = cell && number === 1 && el("p", {}, say("graph.cell", { cell }));
      return heading ? [heading, row] : [row];
    });
    this.#lines.replaceChildren(...rows);
  }

  /** @param {number} step  @param {number} [file] */
  show(step, file) {
    if (!this.#listing) return;
    const { steps, files, culprit, findings } = this.#listing;
    // With no step to stand on, the line that was found wrong is still pointed at.
    const stray = culprit === null ? findings[0] : undefined;
    const place = steps[step] ?? stray ?? steps[1];
    file ??= place?.file ?? 0;
    const here = steps.map((each) => (each?.file === file ? each : null));
    if (file !== this.#file) this.#list(files[file], new Set(here.map((each) => each?.line ?? 0)));
    [this.#file, this.#step, this.#files.selectedIndex] = [file, step, file];
    const [marks, now] = [marksAt(here, step, culprit), here[step]];
    if (stray?.file === file) marks.set(stray.line, "first");
    for (const [line, row] of this.#rows) {
      const mark = marks.get(line) ?? "";
      if (row.dataset.mark !== mark) {
        row.dataset.mark = mark;
        setText(row.children[2], mark && mark !== "ahead" ? say(`graph.mark_${mark}`) : "");
      }
      row.classList.toggle("current", !!now && now.line <= line && line <= now.last_line);
    }
    this.#reveal(place?.file === file ? this.#rows.get(place.line) : undefined);
  }

  /** @param {HTMLElement | undefined} row */
  #reveal(row) {
    if (!row) return;
    const { scrollTop, clientHeight } = this.#lines;
    const [top, margin] = [row.offsetTop, Math.min(3 * row.offsetHeight, clientHeight / 3)];
    if (top - margin < scrollTop || top + row.offsetHeight + margin > scrollTop + clientHeight) {
      this.#lines.scrollTop = top + (row.offsetHeight - clientHeight) / 2;
    }
  }
}
