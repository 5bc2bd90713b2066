/** The sidebar's Data section. */
/** @import {Form} from "./form.js" */
import { choices } from "../core/choices.js";
import { el, setText } from "../core/dom.js";
import { editTable } from "../tables/index.js";
import { chooseFile } from "../tables/picker.js";
import { FIRST_SETS, builtIn } from "./datasets.js";
import { part, section } from "./form.js";
import { dataButton } from "./thumbnails.js";

/** @param {Form} form */
function drawButton(form) {
  const { store } = form.lab;
  const possible = () => !!builtIn(form.now["data.name"])?.generated;
  const onclick = () => {
    const text = "Points can be added to generated data only. Pick the spiral, say, and then draw.";
    const page = store.state.page === "compare" ? "network" : store.state.page;
    store.set(possible() ? { painting: !store.state.painting, page } : { notice: { text } });
  };
  const tip = "Add training points of your own, by clicking or dragging on the prediction.";
  const button = el("button", { "data-tip": tip, onclick }, "Draw points");
  store.watch(
    (state) => state.painting,
    (painting) => (button.ariaPressed = String(painting)),
  );
  form.watch((_, { painting }) => {
    button.ariaDisabled = String(!possible());
    if (painting && !possible()) store.set({ painting: false });
  });
  return button;
}

function fileButton() {
  const tip =
    "Train on your own table: CSV, text or xlsx. You can also drop a file or paste cells.";
  return el("button", { "data-tip": tip, onclick: () => chooseFile() }, "Your file…");
}

/** @param {Form} form */
function columnsButton(form) {
  const tip = "See how the table is read, and change its columns' roles.";
  const onclick = () => editTable(form.lab);
  const button = el("button", { "data-tip": tip, onclick }, "Columns and target…");
  const node = el("div", { class: "buttons" }, button);
  form.watch((now) => (node.hidden = now["data.name"] !== "table"));
  return node;
}

/** @param {Form} form */
export function dataSection(form) {
  const summary = el("span");
  form.watch((now, { scene, starting }) => {
    const name = now["data.name"] === "table" ? now["data.table"]?.name : now["data.name"];
    const task = scene?.task === "regression" ? "regression" : `${form.ends.outputs} classes`;
    if (!starting) setText(summary, (summary.title = `${name} · ${task}`));
  });
  const sets = choices.datasets.slice(0, FIRST_SETS).map((set) => dataButton(form, set));
  const moreTip = "Regression and real data, and the size, noise and classes of this set.";
  const more = form.more("More data and noise", moreTip, () => import("./more-data.js"));
  return section(
    "Data",
    summary,
    part("sets", el("div", { class: "sets", role: "group", "aria-label": "Data sets" }, ...sets)),
    el("div", { class: "buttons" }, part("file", fileButton()), part("draw", drawButton(form))),
    part("file", columnsButton(form)),
    part("more-data", more),
  );
}
