/** The network's card: the strip of stages, the diagram and the choice of sample. */
/** @import {Lab} from "../core/types.js" */
import { byId } from "../core/dom.js";
import { onThemeChange } from "../core/palette.js";
import { Diagram } from "./diagram.js";
import { listenToKeys, listenToPointer } from "./input.js";
import { mountSamples } from "./samples.js";
import { mountStageStrip } from "./stage-strip.js";

/** @type {Diagram | undefined} */
let mounted;

/** Paint the diagram's canvas into another. @param {CanvasRenderingContext2D} context */
export const paintDiagram = (context) => mounted?.paintInto(context);

/** @param {Lab} lab */
export function mountDiagram(lab) {
  const { store } = lab;
  const diagram = new Diagram(store);
  mounted = diagram;
  mountStageStrip(lab);
  mountSamples(lab);
  listenToPointer(diagram, lab);
  listenToKeys(diagram, lab);
  new ResizeObserver(() => diagram.arrange()).observe(diagram.root);
  onThemeChange(diagram.repaint);
  store.watch(
    (state) => state.run?.spec.data.name === "table" && !state.scene?.image,
    (scaled) => (byId("scaled-key").hidden = !scaled),
  );
  store.watch(
    (state) => state.scene,
    () => diagram.arrange(),
  );
  store.watch(
    (state) => state.cursor,
    () => diagram.beginStage(),
  );
  store.watch((state) => [state.run, state.ahead, state.picture, state.lit], diagram.repaint);
  // During Play the numbers change with each glance, and so stay long enough to be read.
  store.watch(
    (s) => [s.trace, s.glance, s.cursor, s.sample, s.pick, s.probe, !s.playing && s.run],
    () => diagram.write(),
  );
}
