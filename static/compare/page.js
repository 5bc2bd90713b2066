/** The Compare page: a tab for each question that takes more than one run to answer. */
/** @import {Lab} from "../core/types.js" */
import { byId, el, loadStyle } from "../core/dom.js";
import { tabs } from "../core/fields.js";
import { say } from "../core/messages.js";
import { carried } from "../files/carried.js";
import { landscapePanel } from "./landscape.js";
import { isQuick } from "./panel.js";
import { pinnedPanel } from "./pinned.js";
import { Pins, storedPins } from "./pins.js";
import { racePanel } from "./race.js";
import { seedsPanel } from "./seeds.js";
import { sweepPanel } from "./sweep.js";

const styled = loadStyle(new URL("./compare.css", import.meta.url));
const [stored] = await Promise.all([storedPins(), styled]);

const TABS = ["sweep", "landscape", "race", "seeds", "pinned"];

/** @param {Lab} lab */
export function mountPage(lab) {
  const pins = new Pins(lab, stored);
  const race = racePanel(lab, pins);
  /** @type {Record<string, import("./panel.js").Panel>} */
  const panels = {
    sweep: sweepPanel(lab, pins),
    landscape: landscapePanel(lab),
    race: race.panel,
    seeds: seedsPanel(lab, pins, race.results),
    pinned: pinnedPanel(lab, pins),
  };
  let current = "sweep";
  current = carried("compare", () => current) ?? current;
  const answerIfQuick = () => {
    const { state } = lab;
    const unasked = state.page === "compare" && current !== "pinned" && !panels[current].asked;
    if (unasked && !state.playing && isQuick(state)) panels[current].run();
  };
  const holder = el("div", {}, ...Object.values(panels).map((panel) => panel.node));
  const items = TABS.map((name) => ({
    name,
    label: say(`compare.tab_${name}`),
    tip: say(`compare.tab_tip_${name}`),
  }));
  const row = tabs(say("compare.tabs"), items, holder, (name) => {
    current = name;
    for (const [each, panel] of Object.entries(panels)) panel.node.hidden = each !== name;
    answerIfQuick();
    lab.store.announce();
  });
  byId("compare").replaceChildren(row.node, holder);
  row.select(current);
  lab.store.watch((state) => [state.page, state.scene, state.playing], answerIfQuick);
  pins.store.watch(
    (state) => state.pins.length,
    (count) => {
      const tab = row.node.children[TABS.length - 1];
      tab.textContent = count
        ? say("compare.tab_with_pins", { pins: count })
        : say("compare.tab_pinned");
    },
  );
  return {
    sweep() {
      panels.sweep.run();
      row.select("sweep");
    },
  };
}
