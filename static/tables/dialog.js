/** The preview: how a table was read, with every choice open to change, before a run starts on it. */
/** @import {Lab} from "../core/types.js" */
/** @import {TablePreview, TableSpec} from "../core/replies.js" */
import { keepingFocus } from "../core/focus.js";
import { el, setText } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { percent } from "../core/format.js";
import { paragraph, say } from "../core/messages.js";
import { flattened, merged, sameJson, setting } from "../core/settings.js";
import { megabytes } from "../files/sizes.js";
import { targetChoices, readingChoices } from "./choices.js";
import { Draft } from "./draft.js";
import { gallery } from "./gallery.js";
import { grid, pager } from "./grid.js";
import { chooseFile } from "./picker.js";

/** @param {TablePreview} preview  @param {number[]} [hidden] The layers that are kept, if any are. */
function summaryOf({ rows, columns, inputs, outputs, spec, images }, hidden) {
  if (!spec) return "";
  if (images) {
    const [, channels, height, width] = images.pixels.shape;
    const kind = channels > 1 ? "colour" : "grey";
    return say(`tables.images_${kind}`, { rows, height, width });
  }
  const features = columns.filter(({ role }) => role === "feature").length;
  const shape = [inputs, ...(hidden ?? spec.net.hidden), outputs].join("\u00a0→\u00a0");
  const network =
    inputs === features
      ? say("tables.network_shape", { shape })
      : say("tables.network_shape_with_categories", { shape });
  return paragraph(say("tables.rows_and_features", { rows, count: features }), network);
}

/** A bar for the upload, and then a clock for the server's reading. @param {number} size */
function progressLine(size) {
  const bar = el("progress", { "aria-label": say("tables.progress_reading") });
  const text = el("span", { class: "note" });
  const node = el("div", { class: "reading-progress", hidden: true }, bar, text);
  let began = 0;
  /** @param {number | null} share */
  const show = (share) => {
    if (node.hidden) began = performance.now();
    node.hidden = share === null;
    if (share !== null && share < 1) {
      bar.value = share;
      return setText(
        text,
        say("tables.progress_sending", { share: percent(share), size: megabytes(size) }),
      );
    }
    bar.removeAttribute("value");
    const seconds = Math.floor((performance.now() - began) / 1000);
    setText(
      text,
      seconds ? say("tables.progress_reading_for", { seconds }) : say("tables.progress_reading"),
    );
  };
  return { node, show };
}

class PreviewDialog {
  #from = 0;
  #choices = el("div", { class: "all-choices" });
  #problem = el("p", { class: "notice error", role: "alert", hidden: true });
  #grid = el("div", {
    class: "cells",
    tabindex: 0,
    role: "region",
    "aria-label": say("tables.some_rows"),
  });
  #key = el("div", { class: "cells-key" });
  #notes = el("ul", { class: "notes", tabindex: 0, "aria-label": say("tables.notes") });
  #summary = el("p", { role: "status" });

  /** @param {Lab} lab  @param {File | TableSpec} source  @param {string[]} notes Of how it was made. */
  constructor(lab, source, notes) {
    this.sourceNotes = notes;
    this.lab = lab;
    this.earlier = source instanceof File ? null : source;
    const progress = progressLine(source instanceof File ? source.size : 0);
    const useTip = say("tables.use_tip");
    const use = {
      class: "primary",
      "data-tip": useTip,
      disabled: true,
      onclick: () => this.#use(),
    };
    this.use = el("button", use, say("tables.use"));
    const other = { "data-tip": say("tables.other_file_tip"), onclick: () => chooseFile() };
    const buttons = el("div", {}, el("button", other, say("tables.other_file")), this.use);
    const footer = el("footer", {}, progress.node, this.#summary, buttons);
    this.node = openDialog(source.name, this.#choices, this.#problem, this.#grid, this.#key);
    this.node.append(this.#notes, footer);
    this.node.classList.add("table-preview");
    this.node.tabIndex = -1;
    this.node.focus(); // Not its Close button, which a stray Enter would press.
    this.draft = new Draft(source, (finished) => {
      progress.show(this.draft.progress);
      if (finished) keepingFocus(this.node, () => this.#draw());
      else this.#showProblem();
    });
    this.#grid.hidden = this.#notes.hidden = true;
    const clock = setInterval(() => progress.show(this.draft.progress), 500);
    this.node.addEventListener("close", () => {
      clearInterval(clock);
      this.draft.cancel();
    });
  }

  /** @returns {number[] | undefined} */
  get #hidden() {
    return this.earlier ? setting(this.lab.state, "net.hidden") : undefined;
  }

  #showProblem() {
    const { trouble, error, preview } = this.draft;
    const problem = trouble || error || preview?.problem?.message || "";
    setText(this.#problem, problem);
    this.#problem.hidden = !problem;
    this.use.disabled = !!problem || !preview;
  }

  #draw() {
    const { draft } = this;
    const preview = draft.error ? null : draft.preview;
    this.#showProblem();
    const goal = preview ? [targetChoices(draft, preview)] : [];
    this.#choices.replaceChildren(
      ...goal,
      ...(goal.length || draft.curable ? [readingChoices(draft)] : []),
    );
    const notes = preview ? [...this.sourceNotes, ...preview.notes] : [];
    this.#notes.replaceChildren(...notes.map((note) => el("li", {}, note)));
    this.#notes.hidden = !notes.length;
    this.node.querySelector(".gallery")?.remove();
    if (preview?.images) this.#grid.before(gallery(preview.images));
    this.#grid.hidden = this.#key.hidden = !preview;
    setText(this.#summary, preview ? summaryOf(preview, this.#hidden) : "");
    if (preview) this.#drawCells(preview);
    if (draft.targetIsGuess && document.activeElement === this.node) {
      this.#choices.querySelector("select")?.focus();
    }
  }

  /** @param {TablePreview} preview */
  #drawCells(preview) {
    if (this.#from >= preview.columns.length) this.#from = 0;
    this.#grid.replaceChildren(grid(this.draft, preview, this.#from));
    const parts = pager(preview.columns.length, this.#from, (from) => {
      this.#from = from;
      this.#grid.replaceChildren(grid(this.draft, preview, from));
      this.#grid.scrollLeft = 0;
    });
    const key = say("tables.some_rows_legend");
    this.#key.replaceChildren(el("p", { class: "note" }, key), parts ?? "");
  }

  async #use() {
    const preview = await this.draft.settled();
    if (!preview?.spec) return;
    const { spec, images, inputs = 1, outputs = 1 } = preview;
    this.node.close();
    this.lab.pause();
    this.lab.store.set({ notice: null }); // It may have been asking for this file.
    if (!this.earlier) return this.lab.start(flattened(spec));
    // Whoever only came to look keeps their run, unless it has a note that its table was misread.
    const unchanged = sameJson(spec.data.table, { ...this.earlier, recipe: undefined });
    if (unchanged && !this.lab.state.scene?.note) return;
    const change = this.#changeFor(spec.data.table);
    // A shortcut around the first layers has to be as wide as the new inputs.
    if (setting(this.lab.state, "net.layers"))
      this.lab.reshape(change, { inputs, outputs, image: images?.pixels.shape.slice(2) });
    else this.lab.start(merged(this.lab.asked, change));
  }

  /** The user's own set-up is kept, less what was tied to the columns as they were. @param {TableSpec} table */
  #changeFor(table) {
    const loss = table.task === this.earlier?.task ? {} : { "net.loss": null };
    return { "data.table": table, "net.frozen": null, ...loss };
  }
}

/** @type {PreviewDialog | undefined} */
let shown;

/** @param {Lab} lab  @param {File} [file] Without one, the run's own table.  @param {string[]} notes */
export function openPreview(lab, file, notes = []) {
  shown?.node.close();
  shown = new PreviewDialog(lab, file ?? setting(lab.state, "data.table"), notes);
}
