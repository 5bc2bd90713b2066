/** Calls to the server. Addresses are relative, so that the page works under any prefix. */

export class ApiError extends Error {
  /** @param {string} code  @param {string} message  @param {boolean} passing Worth trying again. */
  constructor(code, message, passing) {
    super(message);
    this.code = code;
    this.passing = passing;
  }
}

const AWAY = "The server isn't answering. Your run is safe here, and goes on when it is back.";

/** @typedef {(path: string, body: string, signal?: AbortSignal) => Promise<Response>} Resend */
/** @type {Resend | undefined} */
let resendWithTable;

/** Say how to repeat a request for a server that doesn't have its table. @param {Resend} resend */
export function onTableMissing(resend) {
  resendWithTable = resend;
}

/**
 * A reply's JSON. It throws an ApiError for a refusal, or when the server can't be reached.
 * @param {Promise<Response>} pending  @returns {Promise<any>}
 */
export async function replyOf(pending) {
  let response, text;
  try {
    response = await pending;
    text = await response.text();
  } catch (error) {
    throw error instanceof TypeError ? new ApiError("away", AWAY, true) : error;
  }
  if (response.ok) return JSON.parse(text);
  if (response.status > 500) throw new ApiError("away", AWAY, true);
  if (!response.headers.get("content-type")?.includes("json")) {
    const message = `The server failed, with status ${response.status}. Your run is kept.`;
    throw new ApiError("failed", message, false);
  }
  const { code, message } = JSON.parse(text).error;
  throw new ApiError(code, message, response.status === 429);
}

/**
 * @param {string} name Such as "step".
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function post(name, request, signal) {
  const [path, body] = [`api/${name}?packed`, JSON.stringify(request)];
  const headers = { "content-type": "application/json" };
  // A long string is copied several times on its way out, and holds up the page; a Blob isn't.
  const sent = body.length > 200_000 ? new Blob([body]) : body;
  try {
    return await replyOf(fetch(path, { method: "POST", headers, body: sent, signal }));
  } catch (error) {
    const missing = error instanceof ApiError && error.code === "table_missing";
    if (!missing || !resendWithTable) throw error;
    return replyOf(resendWithTable(path, body, signal));
  }
}
