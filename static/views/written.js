/** Lines that the network makes up, or its answers to questions that it hasn't seen. */
/** @import {Written} from "../core/replies.js" */
/** @import {Lab} from "../core/types.js" */
import { el, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { pollView } from "./refresh.js";

const EVERY_MS = 700;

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
      const { text } = lab.state.scene ?? {};
      const answers = text?.predicts === "answer";
      setText(title, answers ? say("text.answers") : say("text.written"));
      title.dataset.tip = answers ? say("text.answers_tip") : say("text.written_tip");
      setText(when, lines ? say("text.at_update", { step }) : "");
      setText(note, lines ? "" : say("text.nothing_written"));
      const long = lines?.some((line) => line.text.length > 24);
      list.className = answers ? "answers" : long && text?.by === "words" ? "long" : "";
      list.replaceChildren(...(lines ?? []).map(lineNode));
    });
  return { node, start };
}
