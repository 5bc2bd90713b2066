/** Sending a table's bytes: at first, and again to a server that doesn't have them. */
/** @import {Preview, Reading, Table} from "./types.js" */
import { ApiError, replyOf } from "../core/api.js";
import { say } from "../core/messages.js";
import { tableFile } from "../files/database.js";

/**
 * Unlike fetch, XMLHttpRequest tells how much has been sent.
 * @param {string} address  @param {Blob} body  @param {AbortSignal} signal
 * @param {(share: number) => void} progress  @returns {Promise<Response>}
 */
function send(address, body, signal, progress) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", address);
    request.upload.onprogress = ({ loaded, total }) => progress(loaded / total);
    request.onerror = () => reject(new TypeError("The upload failed."));
    request.onabort = () => reject(signal.reason);
    request.onload = () => {
      const headers = { "content-type": request.getResponseHeader("content-type") ?? "" };
      resolve(new Response(request.response, { status: request.status, headers }));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

/**
 * @param {Blob} blob  @param {string} name  @param {Reading} reading  @param {AbortSignal} signal
 * @param {(share: number) => void} progress  @returns {Promise<Preview>}
 */
export function upload(blob, name, reading, signal, progress) {
  const pairs = Object.entries({ name, ...reading }).map(([key, value]) => [key, String(value)]);
  return replyOf(send(`api/tables?${new URLSearchParams(pairs)}`, blob, signal, progress));
}

/** The part of a request that names its table. @param {any} value  @returns {{table: Table} | undefined} */
function dataIn(value) {
  if (value?.table?.hash) return { table: value.table };
  for (const child of Object.values(value)) {
    const found = child && typeof child === "object" && dataIn(child);
    if (found) return found;
  }
  return undefined;
}

/**
 * The table and the request travel together, since the next call may reach another worker.
 * @type {import("../core/api.js").Resend}
 */
export async function resend(path, body, signal) {
  const data = dataIn(JSON.parse(body));
  const blob = data && (await tableFile(data.table.hash));
  if (!blob) {
    const message = say("tables.table_gone");
    throw new ApiError("table_missing", message, false);
  }
  const address = `api/tables/attached?${new URLSearchParams({ path })}`;
  const parts = new Blob([JSON.stringify(data), "\n", body, "\n", blob]);
  return fetch(address, { method: "POST", body: parts, signal });
}
