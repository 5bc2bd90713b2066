/** The menu of examples. It names the one on screen, for as long as only its rate is changed. */
/** @import {Form} from "./form.js" */
/** @import {Example} from "../core/examples.js" */
import { setPageKey } from "../core/address.js";
import { choices } from "../core/choices.js";
import { el } from "../core/dom.js";
import { differsFrom, exampleNamed } from "../core/examples.js";
import { selectField } from "../core/fields.js";
import { isUnchanged } from "../core/history.js";
import { paragraph, say } from "../core/messages.js";
import { hasWork } from "../files/entries.js";
import { part, section } from "./form.js";

/** @param {import("../core/types.js").Lab} lab  @param {Example} example */
function open(lab, { name, settings }) {
  const { moment, store } = lab;
  lab.pause();
  store.set({ notice: null, blank: false, painting: false });
  lab.start(settings);
  setPageKey("example", name);
  if (!moment || !hasWork(moment)) return;
  const stop = store.watch(
    (state) => !!state.starting,
    (starting, { history, notice }) => {
      if (starting) return;
      stop();
      if (notice || isUnchanged(history, moment.history)) return;
      const action = { label: say("setup.example_go_back"), run: () => lab.open(moment) };
      const holds = () => isUnchanged(lab.state.history, history) && !lab.state.playing;
      store.set({ notice: { text: say("setup.example_run_kept"), action, holds } });
    },
  );
}

/** @param {Form} form */
export function examplesSection(form) {
  const { lab } = form;
  const options = [{ name: "", label: say("setup.example_none") }];
  const menu = selectField({ label: say("setup.example"), options }, (name) => {
    const example = exampleNamed(name);
    if (example) open(lab, example);
  });
  Object.assign(menu.node.options[0], { hidden: true, disabled: true });
  for (const group of new Set(choices.examples.map((each) => each.group))) {
    const members = choices.examples.filter((each) => each.group === group);
    const items = members.map(({ name, label }) => el("option", { value: name }, label));
    menu.node.append(el("optgroup", { label: say(`setup.example_group_${group}`) }, ...items));
  }
  form.watch(() => {
    const shown = choices.examples.find((each) =>
      differsFrom(each, lab.asked).every((path) => path === "train.lr"),
    );
    menu.show(shown?.name ?? "");
    menu.node.dataset.tip = paragraph(say("setup.example_tip"), shown?.about);
  });
  return part("examples", section(say("setup.example"), null, menu.node));
}
