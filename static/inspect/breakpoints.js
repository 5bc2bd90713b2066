/** The dialog that sets a breakpoint. The server stops on the very update at which it holds. */
/** @import {Breakpoint, Lab, State} from "../core/types.js" */
import { el, loadStyle } from "../core/dom.js";
import { numberField, openDialog, selectField } from "../core/fields.js";
import { say, sayInParts } from "../core/messages.js";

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

/**
 * Why there is nothing to train for, if the condition holds already. A gradient is new with each
 * batch, so its condition can always come true again.
 * @param {Breakpoint} until  @param {State} state
 */
export function alreadyMet({ kind, value }, { run, metrics }) {
  const loss = metrics?.train_loss ?? NaN;
  if (kind === "loss_under" ? loss < value : kind === "loss_over" && loss > value) {
    return say(`inspect.already_${kind}`, { bound: value });
  }
  const count = kind === "update" ? run?.step : kind === "epoch" ? run?.epoch : undefined;
  return count !== undefined && count >= value ? say(`inspect.already_${kind}`, { count }) : "";
}

/** @param {Lab} lab */
export async function chooseBreakpoint(lab) {
  await loadStyle(new URL("./tabs.css", import.meta.url));
  const set = lab.state.until;
  /** @type {Breakpoint} */
  let until = set ?? { kind: "epoch", value: SUGGESTIONS.epoch(lab.state) };
  const about = el("p", { class: "note" });
  const words = {
    label: say("inspect.breakpoint_value"),
    tip: say("inspect.breakpoint_value_tip"),
  };
  const [count, figure] = [true, false].map((integer) =>
    numberField({ ...words, min: 0, integer }, (value) => (until = { ...until, value })),
  );
  const field = () => (until.kind === "update" || until.kind === "epoch" ? count : figure);
  const slot = el("span");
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
    slot.replaceChildren(field().node);
    field().show(until.value);
    about.textContent = say(`inspect.condition_note_${until.kind}`);
  };
  const start = () => {
    const { input, complain } = field();
    if (input.ariaInvalid === "true") return input.focus();
    const reason = alreadyMet(until, lab.state);
    if (reason) {
      input.focus();
      return complain(reason);
    }
    dialog.close();
    lab.store.set({ until });
    lab.play();
  };
  const clear = () => {
    dialog.close();
    lab.store.set({ until: null });
  };
  slot.addEventListener("keydown", (event) => {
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
    ...sayInParts("inspect.breakpoint_rule", { condition: kind.node, value: slot }),
  );
  const dialog = openDialog(
    say("inspect.breakpoint"),
    el("div", { class: "breakpoint" }, condition, about, el("p", { class: "actions" }, ...buttons)),
  );
  show();
  kind.node.focus();
}
