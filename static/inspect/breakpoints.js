/** The dialog that sets a breakpoint. The server stops on the very update at which it holds. */
/** @import {Lab, State} from "../core/types.js" */
import { el, loadStyle } from "../core/dom.js";
import { numberField, openDialog, selectField } from "../core/fields.js";
import { racing } from "./panel.js";

/** @param {State} state */
const lossOf = ({ metrics }) => metrics?.train_loss ?? 1;

/** @type {{name: string, label: string, about: string, suggest: (state: State) => number}[]} */
const KINDS = [
  {
    name: "epoch",
    label: "the epoch reaches",
    about: "An epoch is one pass through the training data.",
    suggest: ({ run }) => (run?.epoch ?? 0) + 10,
  },
  {
    name: "update",
    label: "the updates reach",
    about: "There is one update for each batch.",
    suggest: ({ run }) => (run?.step ?? 0) + 100,
  },
  {
    name: "loss_under",
    label: "the loss is under",
    about: "The training loss is measured after every update.",
    suggest: (state) => Number((lossOf(state) / 2).toPrecision(2)),
  },
  {
    name: "loss_over",
    label: "the loss is over",
    about: "This catches the update at which a high rate throws the network off.",
    suggest: (state) => Number((lossOf(state) * 2).toPrecision(2)),
  },
  {
    name: "gradient_under",
    label: "a gradient vanishes: under",
    about: "This watches the root mean square of each weight matrix's gradient.",
    suggest: () => 1e-4,
  },
  {
    name: "gradient_over",
    label: "a gradient explodes: over",
    about: "This watches the root mean square of each weight matrix's gradient.",
    suggest: () => 10,
  },
];

/** @param {Lab} lab */
export async function chooseBreakpoint(lab) {
  await loadStyle(new URL("./tabs.css", import.meta.url));
  const set = lab.state.until;
  let until = set ?? { kind: KINDS[0].name, value: KINDS[0].suggest(lab.state) };
  const about = el("p", { class: "note" });
  const value = numberField({ label: "Value", tip: "The figure to stop at.", min: 0 }, (typed) => {
    until = { ...until, value: typed };
  });
  const kind = selectField(
    { label: "Condition", tip: "What to watch.", options: KINDS },
    (name) => {
      until = {
        kind: name,
        value: KINDS.find((each) => each.name === name)?.suggest(lab.state) ?? 0,
      };
      show();
    },
  );
  const show = () => {
    kind.show(until.kind);
    value.show(until.value);
    about.textContent = KINDS.find(({ name }) => name === until.kind)?.about ?? "";
  };
  const start = () => {
    if (value.input.ariaInvalid === "true") return value.input.focus();
    dialog.close();
    lab.store.set({ until });
    if (!racing({ ...lab.state, playing: true })) lab.setSpeed("normal");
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
    set && el("button", { "data-tip": "Remove the breakpoint.", onclick: clear }, "Clear"),
    el(
      "button",
      {
        class: "primary",
        "data-tip": "Train until it holds, then stop on that update.",
        onclick: start,
      },
      "Train",
    ),
  ];
  const condition = el("p", { class: "condition" }, "Stop when", kind.node, value.node);
  const dialog = openDialog(
    "Breakpoint",
    el("div", { class: "breakpoint" }, condition, about, el("p", { class: "actions" }, ...buttons)),
  );
  show();
  kind.node.focus();
}
