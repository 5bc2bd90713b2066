/** The dialog that takes the user's own text, pasted or from a file. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, loadStyle, setText } from "../core/dom.js";
import { exampleNamed } from "../core/examples.js";
import { openDialog, selectField } from "../core/fields.js";
import { say } from "../core/messages.js";
import { row } from "./form.js";

await loadStyle(new URL("./own-text.css", import.meta.url));

/** For each thing to predict, the example whose network and training suit it. */
const SUITED = { next: "names-lstm", middle: "word2vec" };
const MOST_BYTES_A_CHARACTER = 4;

/** What was typed and not used is still there when the dialog opens again. @type {string | null} */
let draft = null;

/** @param {string} name  @param {string[]} names  @param {string} chosen */
function menu(name, names, chosen) {
  const options = names.map((each) => ({ name: each, label: say(`text.${name}_${each}`) }));
  const words = { label: say(`text.${name}`), tip: say(`text.${name}_tip`) };
  const field = selectField({ ...words, options }, () => {});
  field.show(chosen);
  return { select: field.node, node: row(words.label, field.node) };
}

/** It throws a sentence for the user if the file is too long, or isn't Unicode. @param {File} file */
async function textOf(file) {
  const most = choices.limits.text_characters;
  if (file.size > MOST_BYTES_A_CHARACTER * most)
    throw new Error(say("text.file_too_long", { name: file.name, most }));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(say("text.file_not_unicode", { name: file.name }), { cause });
  }
}

/** @param {Form} form */
export function askForText(form) {
  const { lab, now } = form;
  const present = lab.state.scene?.text;
  const area = el("textarea", {
    "aria-label": say("text.own"),
    placeholder: say("text.own_placeholder"),
    spellcheck: "false",
    oninput: () => (draft = area.value),
  });
  area.value = draft ?? now["data.text"] ?? "";
  const by = menu("by", ["characters", "words"], present?.by ?? "characters");
  const task = menu("task", ["next", "middle"], present?.predicts === "middle" ? "middle" : "next");
  const problem = el("p", { class: "refusal", role: "alert" });

  const picker = el("input", { type: "file", accept: ".txt,.md,text/*", hidden: true });
  picker.addEventListener("change", async () => {
    const [file] = picker.files ?? [];
    try {
      if (file) draft = area.value = await textOf(file);
      setText(problem, "");
    } catch (error) {
      setText(problem, /** @type {Error} */ (error).message);
    }
    picker.value = "";
  });

  const train = async () => {
    const predicts = /** @type {keyof typeof SUITED} */ (task.select.value);
    const before = lab.state.history?.checkpoints[0];
    // A network that already does this task is kept.
    const kept = present?.predicts === predicts;
    const model = Object.entries(
      (kept ? lab.asked : exampleNamed(SUITED[predicts])?.settings) ?? {},
    );
    const fitting = model.filter(
      ([path]) => path === "data.window" || !(path.startsWith("data.") || path === "net.frozen"),
    );
    const data = { "data.name": "text", "data.text": area.value, "data.by": by.select.value };
    lab.pause();
    lab.start({ ...Object.fromEntries(fitting), ...data });
    await lab.settled();
    const { history, notice: refusal } = lab.state;
    if (!refusal || history?.checkpoints[0] !== before) {
      draft = null;
      return dialog.close();
    }
    lab.store.set({ notice: null });
    setText(problem, refusal.text);
  };
  const dialog = openDialog(
    say("text.own"),
    el(
      "div",
      { class: "own-text" },
      el("p", { class: "note" }, say("text.own_note")),
      ...[area, by.node, task.node, problem, picker],
      el(
        "div",
        { class: "buttons" },
        el("button", { onclick: () => picker.click() }, say("text.open_file")),
        el("button", { class: "primary", onclick: train }, say("text.use_text")),
      ),
    ),
  );
  area.focus();
}
