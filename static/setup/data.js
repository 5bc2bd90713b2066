/** The sidebar's Data section. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { editTable } from "../tables/index.js";
import { chooseFile } from "../tables/picker.js";
import { FIRST_SETS, TEXT_SETS, builtIn, isOnlyPainted } from "./datasets.js";
import { part, section } from "./form.js";
import { picturesButton } from "./pictures-button.js";
import { textButton } from "./text-button.js";
import { dataButton } from "./thumbnails.js";

/** @param {Form} form */
function drawButton(form) {
  const { store } = form.lab;
  const possible = () => !!builtIn(form.now["data.name"])?.generated;
  const onclick = () => {
    const notice = { text: say("setup.draw_points_refused"), holds: () => !possible() };
    const page = store.state.page === "compare" ? "network" : store.state.page;
    store.set(possible() ? { painting: !store.state.painting, page } : { notice });
  };
  const tip = say("setup.draw_points_tip");
  const button = el("button", { "data-tip": tip, onclick }, say("setup.draw_points"));
  store.watch(
    (state) => state.painting,
    (painting) => (button.ariaPressed = String(painting)),
  );
  form.watch((_, { painting, scene }) => {
    button.hidden = !!(scene?.image ?? scene?.text);
    button.ariaDisabled = String(!possible());
    if (painting && !possible()) store.set({ painting: false });
  });
  return button;
}

function fileButton() {
  const tip = say("setup.own_file_tip");
  return el("button", { "data-tip": tip, onclick: () => chooseFile() }, say("setup.own_file"));
}

/** @param {Form} form */
function columnsButton(form) {
  const tip = say("setup.columns_tip");
  const onclick = () => editTable(form.lab);
  const button = el("button", { "data-tip": tip, onclick }, say("setup.columns"));
  const node = el("div", { class: "buttons" }, button);
  form.watch((now) => (node.hidden = now["data.name"] !== "table"));
  return node;
}

/** @param {import("../core/types.js").Settings} now  @returns {string} */
function dataName(now) {
  const { "data.name": name, "data.table": table } = now;
  if (name === "own") return say("setup.data_own");
  if (TEXT_SETS.includes(name)) return say(`text.set_${name}`);
  if (isOnlyPainted(now)) return say("setup.data_painted");
  return (
    builtIn(name)?.label.replace(/^.(?=\p{Ll})/u, (first) => first.toLowerCase()) ??
    table?.name ??
    say("setup.data_inline")
  );
}

/** @param {Form} form */
export function dataSection(form) {
  const summary = el("span");
  form.watch((now, { scene, starting }) => {
    if (starting || !scene) return;
    const name = dataName(now);
    const text = scene.text
      ? say("text.summary", { name, count: form.ends.outputs })
      : scene.task === "regression"
        ? say("setup.data_summary_regression", { name })
        : say("setup.data_summary_classes", { name, count: form.ends.outputs });
    setText(summary, (summary.title = text));
  });
  const buttons = choices.datasets.slice(0, FIRST_SETS).map((set) => dataButton(form, set));
  const words = { role: "group", "aria-label": say("setup.data_sets") };
  const sets = el("div", { class: "sets", ...words }, ...buttons);
  // The list of layers needs their room, so they join the other sets.
  form.watch(() => (sets.hidden = form.listsLayers));
  const moreTip = say("setup.more_data_tip");
  const more = form.more(say("setup.more_data"), moreTip, () => import("./more-data.js"));
  return section(
    say("setup.data"),
    summary,
    part("sets", sets),
    el(
      "div",
      { class: "buttons" },
      part("file", fileButton()),
      picturesButton(form, true),
      textButton(form, true),
      part("draw", drawButton(form)),
    ),
    part("file", columnsButton(form)),
    part("more-data", more),
  );
}
