/** Step into, and the user's program. What draws them is fetched when one is opened. */
/** @import {Lab, State} from "../core/types.js" */
import { pageKeys } from "../core/address.js";
import { byId, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { currentStage, cursorOf } from "../core/stages.js";
import { openTab } from "../inspect/index.js";

/** @param {State} state */
const isInside = (state) =>
  state.tab === "graph" && state.page !== "compare" && (currentStage(state)?.layer ?? -1) >= 0;

/** @param {Lab} lab */
function stepInto(lab) {
  const { scene, page } = lab.state;
  const phase = currentStage(lab.state)?.phase;
  lab.pause();
  lab.store.set({ probe: null, page: page === "compare" ? "network" : page });
  if (scene && phase === "batch") lab.goToStage(cursorOf(scene, "forward", 0));
  if (scene && phase === "update") lab.goToStage(cursorOf(scene, "backward", 0));
  openTab("graph");
}

/** The up and down keys are ours only where they would scroll nothing. @param {EventTarget | null} target */
function hasArrows(target) {
  const { scrollHeight, clientHeight } = document.documentElement;
  if (target === document.body) return scrollHeight <= clientHeight + innerHeight / 10;
  return (
    target instanceof Element && target.matches("#transport .group > button, #explain .tabs *")
  );
}

/** @param {Lab} lab */
export function mountGraph(lab) {
  const button = byId("step-into");
  button.addEventListener("click", () =>
    isInside(lab.state) ? openTab("explain") : stepInto(lab),
  );
  addEventListener("keydown", (event) => {
    const { key, altKey, ctrlKey, metaKey, shiftKey, defaultPrevented, target } = event;
    if (altKey || ctrlKey || metaKey || shiftKey || defaultPrevented || lab.state.program) return;
    if (key !== button.ariaKeyShortcuts || !hasArrows(target)) return;
    event.preventDefault();
    button.click();
  });
  lab.store.watch(isInside, (inside) => {
    const way = inside ? "out" : "into";
    setText(button.children[0], (button.ariaLabel = say(`graph.step_${way}`)));
    setText(button.children[1], inside ? "↑" : "↓");
    button.dataset.tip = say(`graph.step_${way}_tip`);
    button.ariaKeyShortcuts = inside ? "ArrowUp" : "ArrowDown";
  });
  lab.store.watch(
    (state) => state.program,
    (shown) => {
      document.body.classList.toggle("in-program", shown);
      byId("program").hidden = !shown;
    },
  );
  if (pageKeys().has("graph")) openTab("graph");
  const link = document.querySelector("#pages [data-page=program][data-showing]");
  if (!(link instanceof HTMLElement)) return;
  const first = !byId("own-model").hasAttribute("data-showing") && !pageKeys().has("lesson");
  if (first || pageKeys().has("line")) lab.store.set({ page: "program" });
  lab.store.watch(
    (state) => state.page === "program",
    (program) => lab.store.set({ program }),
  );
  import("./own-program.js").then(({ mountOwnProgram }) => mountOwnProgram(lab, link));
}
