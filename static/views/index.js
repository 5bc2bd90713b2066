/** The right-hand column: the prediction, the diagnosis and the switchable card of views. */
/** @import {Lab} from "../core/types.js" */
import { loadStyle } from "../core/dom.js";
import { mountCard } from "./card.js";
import { withStyle } from "./lazy.js";
import { mountPrediction } from "./prediction.js";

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
