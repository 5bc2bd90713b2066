/** Import this first, in a test of code that says something. */

import { readdirSync, readFileSync } from "node:fs";
import { useCatalogue } from "../../static/core/messages.js";

const folder = new URL("../../nncore/messages/en/page/", import.meta.url);

const entries = readdirSync(folder).flatMap((file) => {
  const sentences = JSON.parse(readFileSync(new URL(file, folder), "utf8"));
  return Object.entries(sentences).map(([key, text]) => [file.replace(/json$/, key), text]);
});
useCatalogue(Object.fromEntries(entries));
