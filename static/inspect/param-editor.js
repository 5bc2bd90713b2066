/** Changing the picked weight or bias, and taking changes back. */
/** @import {Part} from "../core/frozen.js" */
/** @import {Lab} from "../core/types.js" */
import { el, setText } from "../core/dom.js";
import { numberField } from "../core/fields.js";
import { isFrozen, withFreed, withFrozen } from "../core/frozen.js";
import { say } from "../core/messages.js";
import { at, shapeOf } from "../core/tensors.js";
import { nameOf, paramSymbol } from "../diagram/columns.js";

/** @param {Lab} lab */
export function paramEditor(lab) {
  const picked = () => (lab.state.pick?.kind === "param" ? lab.state.pick : null);
  /** The field may be left by a click that picks something else. */
  let editing = picked();
  const tip = say("inspect.edit_tip");
  const field = numberField({ label: say("inspect.edit_label"), tip }, (value) => {
    const wire = editing && lab.state.run?.params[editing.name];
    if (editing && wire && value !== at(wire, editing.index)) {
      lab.edit(editing.name, editing.index, value);
    }
  });
  field.input.addEventListener("input", () => (editing = picked()));

  /** @param {string} tip  @param {(pick: Part) => Part} partFor */
  const freezeButton = (tip, partFor) => {
    const onclick = () => {
      const [pick, { run }] = [picked(), lab.state];
      if (!pick || !run) return;
      const [part, { frozen }] = [partFor(pick), run.spec.net];
      const toggled = isFrozen(frozen, part) ? withFreed : withFrozen;
      lab.set({ "net.frozen": toggled(frozen, part, shapeOf(run.params[pick.name])) });
    };
    return el("button", { class: "chip", "data-tip": tip, onclick }, say("inspect.freeze"));
  };
  const one = freezeButton(say("inspect.freeze_tip"), (pick) => pick);
  const all = freezeButton(say("inspect.freeze_all_tip"), ({ name }) => ({ name, index: [] }));
  const name = el("span", { class: "name" });
  const node = el("div", { class: "editor" }, name, field.node, one, all);

  lab.store.watch(
    ({ pick, run, scene, playing }) => [pick, pick?.kind === "param" && run, scene, playing],
    ([pick, run, scene, playing]) => {
      const wire = pick?.kind === "param" && run && run.params[pick.name];
      node.hidden = !wire;
      if (!wire || !scene) return;
      const { frozen } = run.spec.net;
      setText(name, nameOf(scene, pick));
      setText(all, say("inspect.freeze_all_short", { name: paramSymbol(pick.name) }));
      all.ariaLabel = say("inspect.freeze_all", { name: paramSymbol(pick.name) });
      one.ariaPressed = String(isFrozen(frozen, pick));
      all.ariaPressed = String(frozen.includes(pick.name));
      field.show(at(wire, pick.index), playing);
    },
  );
  return node;
}

/** @param {string} sign  @param {string} label  @param {string} tip  @param {() => void} onclick */
export const iconButton = (sign, label, tip, onclick) =>
  el("button", { class: "quiet icon", "aria-label": label, "data-tip": tip, onclick }, sign);

/** @param {Lab} lab */
export function undoButtons(lab) {
  const undo = iconButton("↶", say("inspect.undo"), say("inspect.undo_tip"), () => lab.undo());
  const redo = iconButton("↷", say("inspect.redo"), say("inspect.redo_tip"), () => lab.redo());
  lab.store.watch(
    (state) => [state.canUndo || state.blank, state.canRedo],
    ([canUndo, canRedo]) => {
      undo.ariaDisabled = String(!canUndo);
      redo.ariaDisabled = String(!canRedo);
    },
  );
  return [undo, redo];
}
