/** The test images that the network still gets wrong. */
/** @import {Lab} from "../core/types.js" */
/** @import {WrongImages} from "../core/replies.js" */
import { call } from "../core/call.js";
import { el, setText } from "../core/dom.js";
import { say, sayInParts } from "../core/messages.js";
import { onThemeChange } from "../core/palette.js";
import { drawImage } from "../core/pixels.js";
import { enlargeButton } from "./lazy.js";
import { poll } from "./refresh.js";

const EVERY_MS = 400;
/** Two names of this length share a line. */
const SHORT_NAME = 3;

/** It keeps its place while its image changes, so that Play takes neither a click nor the focus.
 * @param {(row: number) => void} pick */
function tile(pick) {
  let row = 0;
  const [canvas, caption] = [el("canvas"), el("span")];
  const onclick = () => {
    canvas.closest("dialog")?.close();
    pick(row);
  };
  const button = el("button", { onclick }, canvas, caption);
  /** @param {WrongImages} found  @param {number} i */
  const show = ({ shown, pixels }, i) => {
    const { truth, guess } = shown[i];
    row = shown[i].row;
    drawImage(canvas, pixels, i);
    const names = { truth: el("bdi", {}, truth), guess: el("b", {}, guess) };
    caption.replaceChildren(...sayInParts("views.misread", names));
    button.dataset.tip = say("views.misread_tip", { truth, guess });
  };
  return { node: el("li", {}, button), show };
}

/** @param {Lab} lab  @param {(row: number) => void} pick  @returns {import("./card.js").View} */
export function stillWrong(lab, pick) {
  const [title, count] = [el("h2", {}, say("views.still_wrong")), el("span", { class: "note" })];
  const [list, note] = [el("ul"), el("p", { class: "note" })];
  const content = el("div", { class: "still-wrong" });
  const large = enlargeButton(lab, say("views.still_wrong"), content);
  content.append(el("header", {}, title, count, large), el("div", {}, list, note));
  /** @type {ReturnType<typeof tile>[]} */
  const tiles = [];
  /** @type {WrongImages | null} */
  let last = null;

  /** @param {WrongImages | null} found  @param {string} otherwise Said if there is none to show. */
  const draw = (found, otherwise) => {
    last = found;
    const length = found?.shown.length ?? 0;
    while (tiles.length < length) list.append(tiles[tiles.push(tile(pick)) - 1].node);
    tiles.forEach(({ node }, i) => (node.hidden = i >= length));
    setText(note, length ? "" : otherwise);
    list.ariaBusy = "false";
    if (!found) return setText(count, "");
    const { wrong, rows, split, shown } = found;
    shown.forEach((_, i) => tiles[i].show(found, i));
    const wordy = lab.state.scene?.output_names.some((name) => name.length > SHORT_NAME);
    content.classList.toggle("wordy", wordy || wrong === null);
    const ranked = wrong === null;
    setText(title, ranked ? say("views.furthest_off") : say("views.still_wrong"));
    const tally = ranked
      ? say(`views.judged_${split}`, { rows })
      : say(`views.wrong_of_${split}`, { wrong, rows });
    setText(count, tally);
  };
  onThemeChange(() => draw(last, note.textContent ?? ""));

  const start = () => {
    draw(null, say("views.wrong_waiting"));
    return poll(lab, {
      everyMs: EVERY_MS,
      ask: ({ run }, signal) => call("images/wrong", { run }, { signal }),
      show: (found) => draw(found, found ? say("views.none_wrong") : say("views.wrong_unknown")),
      outdated: () => (list.ariaBusy = "true"),
    });
  };
  return { node: el("div", { class: "card" }, content), start };
}
