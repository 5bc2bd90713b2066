/** The page's one way to Python, over HTTP. Addresses are relative, so any prefix works. */
/** @import {Call, CallOptions, TableSpec} from "./types.js" */
import { CallError } from "./errors.js";
import { language } from "./language.js";
import { say } from "./messages.js";
import { fromBytes, toJson } from "./wire.js";

/** A long string is copied several times on its way out, and holds up the page; a Blob isn't. */
const LONGEST_STRING = 200_000;

/** @type {(hash: string) => Promise<Blob | undefined>} */
let findTable = async () => undefined;

/** Say where a table's bytes are, for a server that has forgotten them. @param {typeof findTable} find */
export function findTablesWith(find) {
  findTable = find;
}

/** @type {Call} */
export async function call(name, request, options = {}) {
  const path = `api/${name}?packed&raw&plain&lang=${language}`;
  if ("file" in request && request.file instanceof Blob) {
    const { file, ...keys } = request;
    const given = Object.entries(keys).filter(([, value]) => value !== undefined);
    const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
    return replyOf(upload(`${path}&${query}`, file, options));
  }
  const { signal } = options;
  const json = toJson(request);
  const body = json.length > LONGEST_STRING ? new Blob([json]) : json;
  const headers = { "content-type": "application/json" };
  try {
    return await replyOf(fetch(path, { method: "POST", headers, body, signal }));
  } catch (error) {
    if (!(error instanceof CallError && error.code === "table_missing")) throw error;
  }
  // The table and the request travel together, since the next call may reach another worker.
  const table = tableIn(request);
  const file = table && (await findTable(table.hash));
  if (!file) throw new CallError("table_missing", say("core.table_missing"), false);
  const parts = new Blob([JSON.stringify({ table }), "\n", json, "\n", file]);
  const address = `api/tables/attached?plain&lang=${language}&${new URLSearchParams({ path })}`;
  return replyOf(fetch(address, { method: "POST", body: parts, signal }));
}

/** The table that a request names. @param {any} value  @returns {TableSpec | undefined} */
function tableIn(value) {
  if (value.table?.hash) return value.table;
  for (const child of Object.values(value)) {
    const found = child && typeof child === "object" && tableIn(child);
    if (found) return found;
  }
  return undefined;
}

/**
 * Unlike fetch, XMLHttpRequest tells how much has been sent.
 * @param {string} address  @param {Blob} file  @param {CallOptions} options
 * @returns {Promise<Response>}
 */
function upload(address, file, { signal, progress }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", address);
    request.responseType = "arraybuffer";
    request.upload.onprogress = ({ loaded, total }) => progress?.(loaded / total);
    request.onerror = () => reject(new TypeError(address)); // As fetch does.
    request.onabort = () => reject(signal?.reason);
    request.onload = () => {
      const headers = { "content-type": request.getResponseHeader("content-type") ?? "" };
      resolve(new Response(request.response, { status: request.status, headers }));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** @param {Promise<Response>} pending  @returns {Promise<any>} */
async function replyOf(pending) {
  const away = () => new CallError("away", say("core.server_away"), true);
  let response, body;
  try {
    response = await pending;
    body = new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw error instanceof TypeError ? away() : error;
  }
  const { ok, status, headers } = response;
  if (ok) return fromBytes(body);
  if (status > 500) throw away();
  if (!headers.get("content-type")?.includes("json")) {
    throw new CallError("failed", say("core.server_failed", { status }), false);
  }
  const { code, message } = fromBytes(body).error;
  throw new CallError(code, message, status === 429);
}
