/** A program's text, with the present line, and a mark on each line that has been judged. */
/** @import {Listing, ListedFile} from "../core/replies.js" */
import { el, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { linesAt, markLabel, stepOfLine } from "./lines.js";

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

  /** @param {number} line */
  #goToLine(line) {
    const step = this.#listing && stepOfLine(this.#listing, this.#step, this.#file, line);
    if (step) this.goTo(step);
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

  /** @param {number} step  @param {number} [asked] A file. */
  show(step, asked) {
    if (!this.#listing) return;
    const { file, marks, stepped, isCurrent, focus } = linesAt(this.#listing, step, asked);
    if (file !== this.#file) this.#list(this.#listing.files[file], stepped);
    [this.#file, this.#step, this.#files.selectedIndex] = [file, step, file];
    for (const [line, row] of this.#rows) {
      const mark = marks.get(line) ?? "";
      if (row.dataset.mark !== mark) {
        row.dataset.mark = mark;
        setText(row.children[2], markLabel(mark));
      }
      row.classList.toggle("current", isCurrent(line));
    }
    this.#reveal(this.#rows.get(focus ?? 0));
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
