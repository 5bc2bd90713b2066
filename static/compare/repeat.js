/** Training a run again from its start, with the same changes at the same updates. */
/** @import {Change, Moment, Settings, Spec} from "../core/types.js" */
/** @import {Result, Work} from "./requests.js" */
import { askedAt, firstStep, rewound } from "../core/history.js";
import { afterReplay, replayRequest } from "../core/replay.js";
import { keepsRun, withSettings } from "../core/settings.js";
import { GRID, SECONDS, ask, startRun, withOverrides } from "./requests.js";

/** @typedef {(spec: Spec) => Settings} Variation What to set instead, given the settings in force. */

/** Those that led to a moment. @param {Moment} moment */
export const changesBefore = ({ history, step }) =>
  history.changes.filter((change) => change.step <= step);

/**
 * A change to a setting that is varied is varied too. In layers of other sizes, edits have no place.
 * @param {Moment} moment  @param {Variation} vary  @returns {Change[]}
 */
function variedChanges(moment, vary) {
  let { spec } = moment.history;
  const reshaped = "net.hidden" in vary(spec);
  const kept = changesBefore(moment).filter(({ edit }) => !(edit && reshaped));
  return kept.map((change) => {
    const made = { ...change.suggested, ...change.settings };
    spec = withSettings(spec, made);
    const varied = Object.entries(vary(spec)).filter(([path]) => path in made);
    if (!varied.length) return change;
    return { ...change, settings: { ...change.settings, ...Object.fromEntries(varied) } };
  });
}

/**
 * @param {Work} work  @param {Moment} moment  @param {Variation} vary  @param {number} steps
 * @param {string} label  @returns {Promise<Result>}
 */
export async function repeatRun(work, moment, vary, steps, label) {
  const overrides = vary(moment.history.spec);
  const { scene, history: fresh } = await startRun(work, withOverrides(moment.history, overrides));
  // The first weights may have been given, by a lesson or a file, so they are kept where they fit.
  const sameStart = firstStep(moment.history) === 0 && Object.keys(overrides).every(keepsRun);
  const start = sameStart ? rewound(moment.history, fresh.spec, fresh.asked) : fresh;
  const changes = variedChanges(moment, vary).filter((change) => change.step <= steps);
  const history = { ...start, changes };
  const options = { seconds: SECONDS, views: { sample: true, picture: GRID } };
  for (let known = history; ;) {
    const reply = await ask(work, "replay", { ...replayRequest(known, steps), ...options });
    known = afterReplay(known, reply);
    const { run, metrics, stopped } = reply;
    const { step, spec } = run;
    work.progress(step / steps);
    if (!stopped && step < steps) continue;
    const picture = reply.picture && { ...reply.picture, neurons: undefined };
    const ending = { step, metrics, picture, stopped, curves: known.curves };
    const asked = askedAt(history, step);
    return { ...ending, spec, asked, label, scene, moment: { history, step, cursor: 0 } };
  }
}
