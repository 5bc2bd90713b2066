/** Lines that the network makes up, or its answers to questions that it hasn't seen. */
/** @import {Written} from "../core/replies.js" */
/** @import {Lab, Scene} from "../core/types.js" */
import { el, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { widestToken } from "../core/tokens.js";
import { pollView } from "./refresh.js";

const EVERY_MS = 700;
const LETTERS_IN_A_COLUMN = 14;

/** It goes by the data, so that the list keeps its shape as the lines change. @param {Scene} scene */
const hasLongLines = (scene) => scene.input_shape[0] * widestToken(scene) > LETTERS_IN_A_COLUMN;

/** @param {Written} line */
function lineNode({ prompt, text, wanted }) {
  if (wanted === null) return el("li", { title: text }, el("bdi", {}, text || "⏎"));
  const right = text === wanted;
  const title = right ? say("text.answer_right") : say("text.answer_wrong", { wanted });
  const mark = el("span", { role: "img", "aria-label": title }, right ? " ✓" : " ✗");
  const attributes = { class: right ? "right" : "wrong", title };
  return el("li", attributes, el("span", { class: "note" }, `${prompt} → `), text, mark);
}

/** @param {Lab} lab  @returns {import("./card.js").View} */
export function written(lab) {
  const [title, when] = [el("h2", {}, say("text.written")), el("span", { class: "note" })];
  const [list, note] = [el("ul"), el("p", { class: "note" })];
  const node = el("div", { class: "card written" }, el("header", {}, title, when), list, note);
  const start = () =>
    pollView(lab, "samples", EVERY_MS, list, (lines, step) => {
      const { scene } = lab.state;
      const answers = scene?.text?.predicts === "answer";
      setText(title, answers ? say("text.answers") : say("text.written"));
      title.dataset.tip = answers ? say("text.answers_tip") : say("text.written_tip");
      setText(when, lines ? say("text.at_update", { step }) : "");
      setText(note, lines ? "" : say("text.nothing_written"));
      list.className = answers ? "answers" : scene && hasLongLines(scene) ? "long" : "";
      list.replaceChildren(...(lines ?? []).map(lineNode));
    });
  return { node, start };
}
