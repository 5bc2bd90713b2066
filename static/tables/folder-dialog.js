/** Reading a folder of pictures into a table: its progress, and what stands in the way. */
/** @import {Found, Sorted} from "./folder.js" */
/** @import {Shrunk} from "./pixel-table.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { listed, say } from "../core/messages.js";
import { sortFolder, thinned } from "./folder.js";
import { chooseFolder } from "./picker.js";
import { pixelTable, shrink } from "./pixel-table.js";

/** A decoded photo takes some 50 MB. */
const AT_ONCE = 3;
const [NAMES_SHOWN, LINES_A_TURN] = [8, 200];

/** @param {string[]} paths */
const firstOf = (paths) =>
  listed(paths.length > NAMES_SHOWN ? [...paths.slice(0, NAMES_SHOWN), "…"] : paths);

class FolderDialog {
  #text = el("p", { role: "status" });
  #bar = el("progress", { "aria-label": say("tables.progress_reading") });
  #problem = el("p", { class: "notice error", role: "alert", hidden: true });
  #buttons = el("footer");
  /** What was left out, for the preview to say. @type {string[]} */
  notes = [];

  /** @param {string} name */
  constructor(name) {
    this.node = openDialog(name, this.#text, this.#bar, this.#problem, this.#buttons);
    this.node.classList.add("folder-reading");
    this.#working(say("tables.folder_listing"));
  }

  /** @param {string} text */
  #working(text) {
    setText(this.#text, text);
    [this.#text.hidden, this.#bar.hidden, this.#problem.hidden] = [false, false, true];
    const stop = el("button", { onclick: () => this.node.close() }, say("tables.folder_stop"));
    this.#buttons.replaceChildren(stop);
    stop.focus();
  }

  /**
   * Say what is wrong. It gives true if the user takes the way on, where there is one.
   * @param {string} problem  @param {string} [wayOn]  @returns {Promise<boolean>}
   */
  #refuse(problem, wayOn) {
    setText(this.#problem, problem);
    [this.#text.hidden, this.#bar.hidden, this.#problem.hidden] = [true, true, false];
    return new Promise((resolve) => {
      const other = el("button", { onclick: chooseFolder }, say("tables.folder_other"));
      const go = wayOn && el("button", { class: "primary", onclick: () => resolve(true) }, wayOn);
      this.#buttons.replaceChildren(other, go || "");
      (go || other).focus();
      this.node.addEventListener("close", () => resolve(false));
    });
  }

  /** @param {AsyncIterable<Found> | Found[]} source  @returns {Promise<Sorted[] | false>} */
  async list(source) {
    const found = [];
    for await (const each of source) {
      if (!this.node.open) return false;
      found.push(each);
    }
    const { pictures, classless, others } = sortFolder(found);
    const [most, count] = [choices.limits.pictures, pictures.length];
    if (!count) {
      const why = classless.length ? say("tables.folder_no_classes") : say("tables.folder_empty");
      return this.#refuse(why).then(() => false);
    }
    for (const [kind, paths] of Object.entries({ classless, others })) {
      const values = { count: paths.length, names: firstOf(paths) };
      if (paths.length) this.notes.push(say(`tables.folder_left_${kind}`, values));
    }
    if (count <= most) return pictures;
    const problem = say("tables.folder_too_many", { count, most });
    const agreed = await this.#refuse(problem, say("tables.folder_take_some", { most }));
    return agreed && thinned(pictures, most);
  }

  /** @param {Sorted[]} pictures  @returns {Promise<Shrunk[] | false>} */
  async decode(pictures) {
    const total = (this.#bar.max = pictures.length);
    this.#working(say("tables.folder_reading", { total }));
    /** @type {(Shrunk | null)[]} */
    const shrunk = [];
    const waiting = pictures.entries();
    const work = async () => {
      for (const [i, picture] of waiting) {
        if (!this.node.open) return;
        const levels = await shrink(picture.file).catch(() => null);
        shrunk[i] = levels && { ...picture, levels };
        this.#bar.value += 1;
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    if (!this.node.open) return false;
    const good = shrunk.filter((each) => each !== null);
    const bad = pictures.filter((_, i) => !shrunk[i]).map(({ path }) => path);
    if (!bad.length) return good;
    const values = { count: bad.length, names: firstOf(bad) };
    const wayOn = good.length ? say("tables.folder_without_bad", values) : undefined;
    return (await this.#refuse(say("tables.folder_bad", values), wayOn)) && good;
  }

  /** @param {Shrunk[]} pictures  @param {string} name */
  async write(pictures, name) {
    const lines = [];
    for (const line of pixelTable(pictures)) {
      if (lines.push(line) % LINES_A_TURN === 0) await new Promise((wake) => setTimeout(wake));
    }
    return this.node.open && new File(lines, name);
  }
}

/** @type {FolderDialog | undefined} */
let shown;

/**
 * The folder as a table's file, unless it is refused or the user stops.
 * @param {string} name  @param {AsyncIterable<Found> | Found[]} source
 */
export async function readFolder(name, source) {
  shown?.node.close();
  const dialog = (shown = new FolderDialog(name));
  try {
    const pictures = await dialog.list(source);
    const shrunk = pictures && (await dialog.decode(pictures));
    const file = shrunk && (await dialog.write(shrunk, `${name}.csv`));
    return file && { file, notes: dialog.notes };
  } finally {
    dialog.node.close();
  }
}
