/** The door to Python on a server. Addresses are relative, so any prefix works. */
/** @import {Answer, CallOptions, Door} from "./types.js" */
import { CallError } from "./errors.js";
import { language } from "./language.js";
import { say } from "./messages.js";

/** A long string is copied several times on its way out, and holds up the page; a Blob isn't. */
const LONGEST_STRING = 200_000;

/** @type {Door["send"]} */
export function send({ name, json, file, data }, options) {
  const path = `api/${name}?packed&raw&plain&lang=${language}`;
  const { signal } = options;
  if (file && data) {
    const body = new Blob([data, "\n", json, "\n", file]);
    const address = `api/tables/attached?plain&lang=${language}&${new URLSearchParams({ path })}`;
    return answerOf(fetch(address, { method: "POST", body, signal }));
  }
  if (file)
    return answerOf(upload(`${path}&${new URLSearchParams(JSON.parse(json))}`, file, options));
  const body = json.length > LONGEST_STRING ? new Blob([json]) : json;
  const headers = { "content-type": "application/json" };
  return answerOf(fetch(path, { method: "POST", headers, body, signal }));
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

/** @param {Promise<Response>} pending  @returns {Promise<Answer>} */
async function answerOf(pending) {
  const away = () => new CallError("away", say("core.server_away"), true);
  let response, body;
  try {
    response = await pending;
    body = new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw error instanceof TypeError ? away() : error;
  }
  const { ok, status, headers } = response;
  if (status > 500) throw away();
  if (!ok && !headers.get("content-type")?.includes("json")) {
    throw new CallError("failed", say("core.server_failed", { status }), false);
  }
  return { status, body };
}
