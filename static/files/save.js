/** Save. It asks nothing of the server, so work can be kept while the server is away. */
/** @import {Lab, Run} from "../core/types.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { bytesOf } from "../core/tensors.js";
import { toJson } from "../core/wire.js";
import { attempt } from "./attempt.js";
import { tableFile } from "./database.js";
import { FORMAT, STORED_BYTES, slimmed } from "./moments.js";

const DOWNLOAD_MS = 60_000;

/** @param {Blob} blob  @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** @param {string} base64 */
export const blobOf = (base64) => new Blob([bytesOf({ shape: [], uint8: base64 })]);

/** Such as "spiral-1200". @param {Run} run */
export function stemOf({ spec: { data }, step }) {
  return `${data.table?.name.replace(/\.\w+$/, "") ?? data.name}-${step}`;
}

/** @param {Blob} blob  @returns {Promise<string>} */
function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(new Error(say("files.save_table_unreadable")));
    reader.readAsDataURL(blob.slice());
  });
}

/** @param {Lab} lab */
export async function save({ shown, state }) {
  if (!shown) return;
  const { run } = shown;
  const { history, cursor } = slimmed({ ...shown, step: run.step }, STORED_BYTES);
  const [sample, lesson] = [shown.sample || undefined, state.lesson?.address];
  const format = sample || lesson ? FORMAT : run.format;
  const parts = [toJson({ ...run, format, history, cursor, sample, lesson }).slice(0, -1)];
  if (run.spec.data.table) {
    const file = await tableFile(run.spec.data.table.hash);
    if (!file) throw new Error(say("files.save_table_gone"));
    parts.push(',"file":"', await base64Of(file), '"');
  }
  download(new Blob([...parts, "}\n"], { type: "application/json" }), `${stemOf(run)}.json`);
}

/** @param {Lab} lab */
export const saveFile = (lab) => attempt(lab, say("files.not_saved"), () => save(lab));
