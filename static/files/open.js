/** Opening a saved file or a shared link. The server checks each before it replaces the run. */
/** @import {Lab, Moment} from "../core/types.js" */
import { pageKeys, setPageKey } from "../core/address.js";
import { call } from "../core/call.js";
import { choices } from "../core/choices.js";
import { say } from "../core/messages.js";
import { opened } from "./autosave.js";
import { blobOf } from "./save.js";
import { megabytes } from "./sizes.js";
import { cacheFile } from "./table-files.js";

/** @param {Lab} lab  @param {Moment} moment */
export function show(lab, moment) {
  opened.add(moment.history.spec);
  lab.open(moment);
}

/** @param {Lab} lab  @param {File} file */
export async function openFile(lab, file) {
  const { name, size } = file;
  const limit = choices.limits.saved_bytes;
  // The browser would send it all before it read the server's refusal.
  if (size > limit) {
    const sizes = { size: megabytes(size), limit: megabytes(limit) };
    throw new Error(say("files.open_too_large", { name, ...sizes }));
  }
  lab.store.set({ notice: { text: say("files.opening", { name }) } });
  const { history, step, cursor, spec } = await call("open", { name, file });
  if (spec.data.table) {
    cacheFile(spec.data.table.hash, blobOf(JSON.parse(await file.text()).file));
  }
  const before = lab.moment;
  show(lab, { history, step, cursor });
  const values = { name, update: step };
  const text = before ? say("files.opened_over_run", values) : say("files.opened", values);
  lab.store.set({ notice: { text } });
}

/** Open the moment that the address holds, and take it out of the address. @param {Lab} lab */
export async function openLink(lab) {
  const moment = pageKeys().get("moment") ?? "";
  setPageKey("moment", null);
  const { history, step, cursor } = await call("moment", { fragment: location.hash, moment });
  show(lab, { history, step, cursor });
}
