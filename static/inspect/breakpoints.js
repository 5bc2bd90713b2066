/** The dialog that sets a breakpoint. The server stops on the very update at which it holds. */
/** @import {Breakpoint, Lab, State} from "../core/types.js" */
import { el, loadStyle } from "../core/dom.js";
import { numberField, openDialog, selectField } from "../core/fields.js";
import { say, sayInParts } from "../core/messages.js";
import { isPlayingFast } from "./panel.js";

/** @param {State} state */
const lossOf = ({ metrics }) => metrics?.train_loss ?? 1;

/**
 * The value to offer for each kind of condition.
 * @type {Record<string, (state: State) => number>}
 */
const SUGGESTIONS = {
  epoch: ({ run }) => (run?.epoch ?? 0) + 10,
  update: ({ run }) => (run?.step ?? 0) + 100,
  loss_under: (state) => Number((lossOf(state) / 2).toPrecision(2)),
  loss_over: (state) => Number((lossOf(state) * 2).toPrecision(2)),
  gradient_under: () => 1e-4,
  gradient_over: () => 10,
};

/** @param {Lab} lab */
export async function chooseBreakpoint(lab) {
  await loadStyle(new URL("./tabs.css", import.meta.url));
  const set = lab.state.until;
  /** @type {Breakpoint} */
  let until = set ?? { kind: "epoch", value: SUGGESTIONS.epoch(lab.state) };
  const about = el("p", { class: "note" });
  const value = numberField(
    { label: say("inspect.breakpoint_value"), tip: say("inspect.breakpoint_value_tip"), min: 0 },
    (typed) => {
      until = { ...until, value: typed };
    },
  );
  const options = Object.keys(SUGGESTIONS).map((name) => ({
    name,
    label: say(`inspect.condition_${name}`),
  }));
  const kind = selectField(
    {
      label: say("inspect.breakpoint_condition"),
      tip: say("inspect.breakpoint_condition_tip"),
      options,
    },
    (name) => {
      until = {
        kind: /** @type {Breakpoint["kind"]} */ (name),
        value: SUGGESTIONS[name](lab.state),
      };
      show();
    },
  );
  const show = () => {
    kind.show(until.kind);
    value.show(until.value);
    about.textContent = say(`inspect.condition_note_${until.kind}`);
  };
  const start = () => {
    if (value.input.ariaInvalid === "true") return value.input.focus();
    dialog.close();
    lab.store.set({ until });
    if (!isPlayingFast({ ...lab.state, playing: true })) lab.setSpeed("normal");
    lab.play();
  };
  const clear = () => {
    dialog.close();
    lab.store.set({ until: null });
  };
  value.input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    start();
  });
  const buttons = [
    set &&
      el(
        "button",
        { "data-tip": say("inspect.breakpoint_clear_tip"), onclick: clear },
        say("inspect.breakpoint_clear"),
      ),
    el(
      "button",
      {
        class: "primary",
        "data-tip": say("inspect.breakpoint_train_tip"),
        onclick: start,
      },
      say("inspect.breakpoint_train"),
    ),
  ];
  const condition = el(
    "p",
    { class: "condition" },
    ...sayInParts("inspect.breakpoint_rule", { condition: kind.node, value: value.node }),
  );
  const dialog = openDialog(
    say("inspect.breakpoint"),
    el("div", { class: "breakpoint" }, condition, about, el("p", { class: "actions" }, ...buttons)),
  );
  show();
  kind.node.focus();
}
