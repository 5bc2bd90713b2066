/** The editor's card. It stands where `show` lists the source, and marks the same lines. */
/** @import {Remark} from "../core/replies.js" */
/** @import {Lab} from "../core/types.js" */
/** @import {Found} from "../tables/folder.js" */
/** @import {Drafts} from "./drafts.js" */
/** @import {Session} from "./session.js" */
/** @import {LineMark} from "./text.js" */
import { el, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { attempt } from "../files/attempt.js";
import { linesAt, markLabel, stepOfLine } from "../graph/lines.js";
import { sameFiles, textIn } from "./files.js";
import { pickedFiles } from "./incoming.js";
import { linesOfCells } from "./notebook.js";
import { markedRemarks } from "./report.js";
import { TextEditor } from "./text.js";
import { askToDelete, downloadFile, programMenu, tool } from "./toolbar.js";

/** @typedef {Pick<Remark, "file" | "cell" | "line">} Place */

export class EditorPane {
  foot = el("footer");
  #files = el("select", { "aria-label": say("graph.file") });
  #data = el("p", { class: "data-file note" });
  #name = "";
  #step = 0;

  /**
   * @param {Lab} lab  @param {Drafts} drafts  @param {Session} session
   * @param {{run: () => void, add: (found: Found[]) => void, goToStep: (step: number) => void}} intents
   */
  constructor(lab, drafts, session, intents) {
    this.lab = lab;
    this.drafts = drafts;
    this.session = session;
    this.intents = intents;
    this.text = new TextEditor({
      edited: (text) => {
        const { files } = drafts.draft;
        drafts.change({ files: files.map((x) => (x.name === this.#name ? { ...x, text } : x)) });
      },
      run: intents.run,
      pickLine: (line) => this.stepTo(line),
    });
    this.runsIt = tool("main", () => drafts.change({ main: this.#name }));
    const unkept = el("p", { class: "trouble", role: "alert" }, say("editor.not_kept"));
    this.node = el(
      "section",
      { class: "source-card editor-card card" },
      el("header", {}, programMenu(drafts), ...this.#runAndStop()),
      el("div", { class: "editor-tools" }, ...this.#tools(), this.#files, this.runsIt),
      unkept,
      this.text.node,
      this.#data,
      el("p", { id: "editor-keys", class: "note" }, say("editor.keys")),
      this.foot,
    );
    this.#files.addEventListener("change", () => this.#openFile(this.#files.value));
    drafts.store.watch(
      ({ visit }) => visit,
      () => this.#openFile(drafts.draft.main),
    );
    drafts.store.watch(
      ({ draft }) => [draft.main, draft.files.map(({ name }) => name).join("\n")],
      () => this.#openFile(this.#name),
    );
    drafts.store.watch(
      ({ kept }) => kept,
      (kept) => (unkept.hidden = kept),
    );
  }

  #runAndStop() {
    const { session } = this;
    const canStop = () => !!(session.store.state.doing || session.store.state.model);
    const run = tool("run", this.intents.run, "primary");
    const stop = tool("stop", () => canStop() && session.stop(), "");
    session.store.watch(
      ({ doing }) => [!!doing, canStop()],
      ([busy, stoppable]) => {
        // Not `disabled`, which would drop the keyboard's focus.
        run.ariaDisabled = String(busy);
        stop.ariaDisabled = String(!stoppable);
      },
    );
    return [run, stop];
  }

  #tools() {
    const { lab, drafts } = this;
    const picker = el("input", { type: "file", id: "code-files", multiple: true, hidden: true });
    picker.addEventListener("change", () => {
      this.intents.add(pickedFiles(picker.files));
      picker.value = "";
    });
    const begin = () => {
      drafts.begin();
      this.text.focus();
    };
    return [
      tool("new", begin),
      tool("open", () => picker.click()),
      tool("download", () => attempt(lab, "", () => downloadFile(drafts, this.#name))),
      tool("delete", () => this.#delete()),
      picker,
    ];
  }

  #delete() {
    const [{ lab, drafts }, name] = [this, this.#name];
    const { main, files } = drafts.draft;
    const whole = name === main;
    const remove = () => {
      if (whole) return drafts.delete();
      drafts.change({ files: files.filter((file) => file.name !== name) });
      return drafts.dropUnused(files);
    };
    const question = say(whole ? "editor.delete_program" : "editor.delete_file", { name });
    askToDelete(question, () => attempt(lab, "", remove));
  }

  /** Whether the result is of other files than those in the editor. */
  get edited() {
    const { ran } = this.session.store.state;
    return !!ran && !sameFiles(ran, this.drafts.draft);
  }

  /** @param {string} wanted */
  #openFile(wanted) {
    const { main, files } = this.drafts.draft;
    const file = files.find(({ name }) => name === wanted) ?? files.find((x) => x.name === main);
    if (!file) return;
    this.#files.replaceChildren(...files.map(({ name }) => el("option", { value: name }, name)));
    this.#files.hidden = files.length < 2;
    this.#files.value = this.#name = file.name;
    this.#data.hidden = "text" in file;
    this.text.node.hidden = !this.#data.hidden;
    this.runsIt.hidden = file.name === main || !this.#data.hidden;
    if ("text" in file) this.text.open(file.name, file.text);
    else setText(this.#data, say("editor.data_file", { name: file.name, size: file.size }));
    this.mark();
  }

  /** In the text that was run. @param {Place} place */
  #lineOf({ file, cell, line }) {
    const { ran } = this.session.store.state;
    const text = ran ? textIn(ran, file) : undefined;
    return line && text !== undefined ? linesOfCells(text)(cell, line) : 0;
  }

  /** The open file in the listing, and the editor's line for each of the listing's. */
  #listed() {
    const { listing, ran } = this.session.store.state;
    const index = listing?.files.findIndex(({ path }) => path === this.#name) ?? -1;
    if (!listing?.steps.length || !ran || index < 0 || this.edited) return null;
    const { cells, lines } = listing.files[index];
    const lineAt = linesOfCells(textIn(ran, this.#name) ?? "");
    return { listing, index, rows: lines.map((_, k) => lineAt(...(cells[k] ?? [0, k + 1]))) };
  }

  /** It gives the line to keep in view. */
  mark() {
    /** @type {Map<number, LineMark>} */
    const lines = new Map();
    const listed = this.#listed();
    let focus;
    for (const [remark, mark] of this.edited ? [] : markedRemarks(this.session.store.state)) {
      if (remark.file !== this.#name) continue;
      const label = mark === "error" ? say("editor.mark_error") : markLabel(mark);
      lines.set((focus = this.#lineOf(remark)), { mark: "first", label });
    }
    if (listed) {
      const at = linesAt(listed.listing, this.#step, listed.index);
      listed.rows.forEach((row, k) => {
        const [mark = "", current] = [at.marks.get(k + 1), at.isCurrent(k + 1)];
        const found = mark === "first" ? undefined : lines.get(row);
        if (mark || current) lines.set(row, { mark, label: markLabel(mark), ...found, current });
      });
      focus = at.focus && listed.rows[at.focus - 1];
    }
    this.text.mark(lines);
    return focus;
  }

  /** `ProgramView` has no more to tell than the session has. */
  open() {}

  /** Show a step's line, or else the first that was found wrong. @param {number} step */
  show(step) {
    this.#step = step;
    const { listing, checked, output } = this.session.store.state;
    const name = listing?.steps.length
      ? listing.files[linesAt(listing, step).file].path
      : (checked?.findings[0] ?? output?.error)?.file;
    if (name && name !== this.#name && !this.edited) this.#openFile(name);
    const focus = this.mark();
    if (focus) this.text.reveal(focus);
  }

  /** Whether the line has a step. @param {number} line */
  stepTo(line) {
    const listed = this.#listed();
    const step =
      listed && stepOfLine(listed.listing, this.#step, listed.index, listed.rows.indexOf(line) + 1);
    if (step) this.intents.goToStep(step);
    return !!step;
  }

  /** @param {Place} place  @param {string} [replacement] */
  goTo(place, replacement) {
    const line = this.#lineOf(place);
    if (!line || !place.file) return 0;
    this.#openFile(place.file);
    this.text.goTo(line, replacement);
    return line;
  }

  /** Whether a line is still where and what it was when it was run. @param {Place} place */
  isUntouched(place) {
    const [{ ran }, line] = [this.session.store.state, this.#lineOf(place)];
    if (!ran || !line) return false;
    const [then, now] = [ran, this.drafts.draft].map((each) =>
      textIn(each, place.file)?.split("\n"),
    );
    return then?.length === now?.length && then?.[line - 1] === now?.[line - 1];
  }
}
