/** The right-hand column: the prediction, the diagnosis and the switchable card of views. */
/** @import {Lab} from "../core/types.js" */
import { byId, loadStyle } from "../core/dom.js";
import { mountCard } from "./card.js";
import { oneAtATime, withStyle } from "./lazy.js";
import { prediction } from "./prediction.js";

/**
 * How a prediction is shown: by the first of these that suits the data.
 * @type {Record<string, Required<import("./card.js").Choice>>}
 */
const PREDICTIONS = {
  images: {
    make: async (lab) => (await import("./images.js")).images(lab),
    suits: (scene) => !!scene.image,
  },
  vectors: {
    make: async (lab) => (await import("./text.js")).vectors(lab),
    suits: (scene) => scene.text?.predicts === "middle",
  },
  writing: {
    make: async (lab) => (await import("./text.js")).writing(lab),
    suits: (scene) => !!scene.text,
  },
  plane: { make: prediction, suits: () => true },
};

/** @param {Lab} lab */
function mountPrediction(lab) {
  const show = oneAtATime(lab, PREDICTIONS, byId("prediction"));
  lab.store.watch(
    (state) => state.scene,
    (scene) =>
      show(
        Object.keys(PREDICTIONS).find((name) => scene && PREDICTIONS[name].suits(scene)) ?? "plane",
      ),
  );
}

/** @param {Lab} lab */
export async function mountViews(lab) {
  await loadStyle(new URL("./views.css", import.meta.url));
  mountPrediction(lab);
  mountCard(lab);
  // A run that hasn't begun has nothing to diagnose.
  let fetched = false;
  lab.store.watch(
    ({ run, stopped, trouble }) => (!!run?.step || !!stopped) && !trouble,
    async (begun) => {
      if (!begun || fetched) return;
      fetched = true;
      const diagnosis = await withStyle(import("./diagnosis.js")).catch(() => null);
      fetched = !!diagnosis;
      diagnosis?.mountDiagnosis(lab);
    },
  );
}
