/** The page's one way to Python: over HTTP, or on the site, in a worker. */
/** @import {Call, CallOptions, Door, Message, TableSpec} from "./types.js" */
import { CallError } from "./errors.js";
import * as server from "./http-door.js";
import { written } from "./language.js";
import { say } from "./messages.js";
import { fromBytes, toJson } from "./wire.js";
import { PythonWorker } from "./worker-door.js";

/** The answers to the first screen's calls, which only the site has. */
const recorded = written("recorded");

export const onSite = !!recorded;

/** On the site, the Python that answers `call`. It loads when it is first needed. */
export const python = new PythonWorker(
  new URL("../python/worker.js", import.meta.url),
  recorded ?? [],
);

/** @type {(hash: string) => Promise<Blob | undefined>} */
let findTable = async () => undefined;

/** Say where a table's bytes are, for a Python that has forgotten them. @param {typeof findTable} find */
export function findTablesWith(find) {
  findTable = find;
}

/** @param {Door} door  @returns {Call} */
export function callThrough(door) {
  /** @param {Message} message  @param {CallOptions} options */
  async function ask(message, options) {
    const { status, body } = await door.send(message, options);
    const reply = fromBytes(body);
    if (status === 200) return reply;
    throw new CallError(reply.error.code, reply.error.message, status === 429);
  }

  return async (name, request, options = {}) => {
    if ("file" in request && request.file instanceof Blob) {
      const { file, ...keys } = request;
      return ask({ name, json: toJson(keys), file }, options);
    }
    const json = toJson(request);
    try {
      return await ask({ name, json }, options);
    } catch (error) {
      if (!(error instanceof CallError && error.code === "table_missing")) throw error;
    }
    // The table and the request travel together, since the next call may reach another worker.
    const table = tableIn(request);
    const file = table && (await findTable(table.hash));
    if (!file) throw new CallError("table_missing", say("core.table_missing"), false);
    return ask({ name, json, file, data: JSON.stringify({ table }) }, options);
  };
}

const usualCall = callThrough(onSite ? python : server);

/** @type {(name: string, request: object) => Call | undefined} */
let divert = () => undefined;

/** Say which calls another Python must answer. @param {typeof divert} choose */
export function divertCalls(choose) {
  divert = choose;
}

/** @type {Call} */
export const call = (name, request, options) =>
  (divert(name, request) ?? usualCall)(name, request, options);

/** The table that a request names. @param {any} value  @returns {TableSpec | undefined} */
function tableIn(value) {
  if (value.table?.hash) return value.table;
  for (const child of Object.values(value)) {
    const found = child && typeof child === "object" && tableIn(child);
    if (found) return found;
  }
  return undefined;
}
