/** The confusion matrix: how often each true class is taken for each other. */
/** @import {Lab, Scene} from "../core/types.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { rows } from "../core/tensors.js";
import { drawWithPicture } from "./refresh.js";
import { classIcon } from "./legend.js";

/** With more classes than these, the columns have no room for names, and then for counts. */
const [NAMES_FIT, COUNTS_FIT] = [4, 10];

/** @param {Scene} scene  @param {number[][]} counts */
function table({ output_names: all }, counts) {
  const names = counts.map((_, k) =>
    k === counts.length - 1 && all.length > counts.length ? say("views.other_classes") : all[k],
  );
  /** @param {number} k  @param {"row" | "col"} scope */
  const heading = (k, scope) => {
    const fits = scope === "row" || names.length <= NAMES_FIT || names[k].length < 3;
    const name = el("span", { class: !fits && "for-screen-readers" }, names[k]);
    return el("th", { scope, title: names[k] }, (scope === "row" || !fits) && classIcon(k), name);
  };
  const body = counts.map((row, truth) => {
    const total = row.reduce((a, b) => a + b);
    const cells = row.map((count, guess) => {
      const title = say("views.confusion_cell", {
        rows: count,
        truth: names[truth],
        guess: names[guess],
      });
      const cell = el("td", { title, class: !count && "none" }, el("span", {}, count));
      const colour = truth === guess ? "var(--good)" : "var(--danger)";
      const strength = count && 10 + (30 * count) / total;
      cell.style.background = `color-mix(in srgb, ${colour} ${strength}%, var(--sunken))`;
      return cell;
    });
    return el("tr", {}, heading(truth, "row"), ...cells);
  });
  const head = el("tr", {}, el("td"), ...names.map((_, k) => heading(k, "col")));
  const brief = names.every((name) => name.length < 3);
  const kinds = ["confusion", names.length > COUNTS_FIT && "crowded", brief && "brief"];
  const caption = el("caption", { class: "note" }, say("views.confusion_axes"));
  const parts = [caption, el("thead", {}, head), el("tbody", {}, ...body)];
  return el("table", { class: kinds.filter(Boolean).join(" ") }, ...parts);
}

/** @param {Lab} lab  @returns {import("./card.js").View} */
export function confusion(lab) {
  /** @type {"train" | "test"} */
  let chosen = "train";
  const splits = /** @type {const} */ (["train", "test"]);
  const chips = splits.map((name) => {
    const onclick = () => {
      chosen = name;
      draw();
    };
    const tip = say(`views.count_tip_${name}`);
    return el("button", { class: "chip", "data-tip": tip, onclick }, say(`views.split_${name}`));
  });
  const [area, note] = [el("div"), el("p", { class: "note" })];
  const draw = () => {
    const { scene, extra } = lab.state;
    const split = extra.confusion?.test ? chosen : "train";
    const found = extra.confusion?.[split];
    chips.forEach((chip, i) => (chip.ariaPressed = String(splits[i] === split)));
    chips[1].hidden = !extra.confusion?.test;
    if (!scene || !found) {
      note.textContent = say("views.confusion_waiting");
      return area.replaceChildren();
    }
    const counts = rows(found.counts).map((row) => [...row]);
    const right = counts.reduce((sum, row, k) => sum + row[k], 0);
    const merged = scene.output_names.length > counts.length;
    const tally = merged ? "diagonal" : "right";
    const values = { right, rows: found.rows };
    note.textContent =
      found.rows < scene[split].rows
        ? say(`views.sampled_tally_${tally}`, values)
        : say(`views.tally_${tally}`, values);
    area.replaceChildren(table(scene, counts));
  };
  const node = el("div", {}, area, el("div", { class: "beside" }, ...chips, note));
  return { node, start: () => drawWithPicture(lab, "confusion", draw) };
}
