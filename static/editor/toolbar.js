/** Above the editor: which program and which of its files, Run and Stop, and the ways in and out. */
/** @import {Drafts} from "./drafts.js" */
import { el } from "../core/dom.js";
import { openDialog } from "../core/fields.js";
import { language } from "../core/language.js";
import { say } from "../core/messages.js";
import { download } from "../files/save.js";
import { EXAMPLES } from "./bundled.js";
import { blobOfCode, oneFile } from "./files.js";

const times = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

export const examples = Object.entries(EXAMPLES).map(([name, text]) => ({
  label: say(`editor.example_${name}`),
  program: oneFile(`${name}.py`, text),
}));

/** @param {string} name  @param {() => void} onclick */
export const tool = (name, onclick, kind = "quiet") =>
  el(
    "button",
    { class: kind, "data-tip": say(`editor.tool_${name}_tip`), onclick },
    say(`editor.tool_${name}`),
  );

/** The user's programs, and then the examples. @param {Drafts} drafts */
export function programMenu(drafts) {
  const own = el("optgroup", { label: say("editor.yours") });
  const offered = examples.map(({ label }, k) => el("option", { value: k }, label));
  const menu = el(
    "select",
    { "aria-label": say("editor.program"), "data-tip": say("editor.program_tip") },
    own,
    el("optgroup", { label: say("editor.examples") }, ...offered),
  );
  const list = () => {
    const { draft } = drafts;
    const others = drafts.all().filter(({ id }) => id !== draft.id);
    const all = [draft, ...others].sort((a, b) => b.changed - a.changed);
    const options = all.map(({ id, main: name, changed }) => {
      const twins = changed && all.some((each) => each.id !== id && each.main === name);
      const label = twins ? say("editor.named_at", { name, time: times.format(changed) }) : name;
      return el("option", { value: id }, label);
    });
    own.replaceChildren(...options);
    menu.value = draft.id;
  };
  drafts.store.watch(({ draft, visit }) => [draft.id, draft.main, visit], list);
  addEventListener("storage", list);
  menu.addEventListener("change", () => {
    const chosen = drafts.all().find(({ id }) => id === menu.value);
    const example = examples[Number(menu.value)];
    if (example) drafts.begin(example.program);
    else drafts.open(chosen ?? drafts.draft);
  });
  return menu;
}

/** @param {Drafts} drafts  @param {string} name */
export async function downloadFile(drafts, name) {
  const file = drafts.draft.files.find((each) => each.name === name);
  const stored = file?.key ? await drafts.data(file.key) : undefined;
  const blob = file && "text" in file ? blobOfCode(file, await stored?.text()) : stored;
  if (!blob) throw new Error(say("editor.data_gone", { name }));
  download(blob, name.replace(/.*\//, ""));
}

/** It can't be undone, so it is asked for twice. @param {string} question  @param {() => void} remove */
export function askToDelete(question, remove) {
  const confirm = () => {
    dialog.close();
    remove();
  };
  const dialog = openDialog(
    say("editor.tool_delete"),
    el("p", {}, question),
    el(
      "footer",
      {},
      el("button", { autofocus: true, onclick: () => dialog.close() }, say("files.forget_cancel")),
      el("button", { class: "primary", onclick: confirm }, say("editor.tool_delete")),
    ),
  );
  dialog.classList.add("files");
}
