/** The user's model in the full lab. Only the code's worker has it, so calls about it go there. */
/** @import {Call, Lab} from "../core/types.js" */
/** @import {Session} from "./session.js" */
import { divertCalls } from "../core/call.js";
import { byId } from "../core/dom.js";

/** Whether a spec, or settings by path, are anywhere in it that ask for the user's data. @param {any} value  @returns {boolean} */
function isAboutModel(value) {
  if (!value || typeof value !== "object" || ArrayBuffer.isView(value)) return false;
  if ((value.data?.name ?? value["data.name"]) === "own") return true;
  return Object.values(value).some(isAboutModel);
}

/** @param {Session} session */
export function lendModel(session) {
  /** What that worker has called runs, for requests that have only the name. @type {Set<unknown>} */
  const names = new Set();
  /** @type {Call} */
  const call = async (name, request, options) => {
    const reply = await session.call(name, request, options);
    if ("name" in reply) names.add(reply.name);
    return reply;
  };
  session.store.watch(
    ({ model }) => model,
    (model) => {
      names.clear();
      byId("own-model").hidden = !model;
      const isOurs = (/** @type {string} */ name, /** @type {any} */ request) =>
        name === "own" || names.has(request.name) || isAboutModel(request);
      divertCalls((name, request) => (model && isOurs(name, request) ? call : undefined));
    },
  );
}

let followed = false;

/** The run that was on screen stays among the recent ones. @param {Lab} lab  @param {Session} session */
export async function openInLab(lab, session) {
  const [{ mountModel }, opened] = await Promise.all([
    import("../user-code/model.js"),
    session.openModel(),
  ]);
  if (!opened) return;
  lab.store.set({ page: "network" });
  if (lab.state.run?.spec.data.name !== "own" || !followed) lab.start({ "data.name": "own" });
  await lab.settled();
  if (!followed) mountModel(byId("own-model"), lab);
  followed = true;
}
