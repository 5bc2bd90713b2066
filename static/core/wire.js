/** JSON whose largest arrays are held as bytes: as they arrive, and as base64 when they leave. */
import { toBase64 } from "./tensors.js";

const LINE_BREAK = 10;

/** JSON for anything that may hold arrays. @param {unknown} value */
export const toJson = (value) =>
  JSON.stringify(value, (_, each) => (each instanceof Uint8Array ? toBase64(each) : each));

/**
 * A reply: a line of JSON, and after it the bytes of any arrays that give a start and an end there.
 * @param {Uint8Array} body  @returns {any}
 */
export function fromBytes(body) {
  const lineEnd = body.indexOf(LINE_BREAK);
  const reply = JSON.parse(
    new TextDecoder().decode(lineEnd < 0 ? body : body.subarray(0, lineEnd)),
  );
  if (lineEnd >= 0) fillIn(reply, body.subarray(lineEnd + 1));
  return reply;
}

/** Each array gets a copy, so that keeping one doesn't keep the whole reply.
 * @param {any} value  @param {Uint8Array} tail */
function fillIn(value, tail) {
  if (!value || typeof value !== "object" || typeof value[0] === "number") return;
  const type = value.shape && ["float64", "uint8"].find((key) => Array.isArray(value[key]));
  if (type) value[type] = tail.slice(...value[type]);
  else for (const child of Object.values(value)) fillIn(child, tail);
}
