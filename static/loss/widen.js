/** During Play there is no stage to explain, so the loss curve takes the explanation's room. */
/** @import {Lab} from "../core/types.js" */
import { byId } from "../core/dom.js";
import { isPlayingFast } from "../inspect/panel.js";

/** @param {Lab} lab */
export function widenDuringPlay(lab) {
  const [card, room] = [byId("loss-card"), byId("explanation")];
  const home = new Comment();
  card.before(home);
  /** A drag along the curve pauses Play, and the curve must stay under the pointer until it ends. */
  let held = false;
  const place = () => {
    // An embedded page may lack either part, and its author has chosen the layout.
    const wide = isPlayingFast(lab.state) && !document.body.matches(".embedded");
    if (held || wide === room.contains(card)) return;
    const focused = card.querySelector(":focus");
    byId("bench").classList.toggle("training", wide);
    if (wide) room.append(card);
    else home.after(card);
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  };
  card.addEventListener("pointerdown", () => (held = true), { capture: true });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      held = false;
      place();
    });
  }
  lab.store.watch(isPlayingFast, place);
}
