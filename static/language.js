/** Hands over the catalogue that was written into the page. main.js imports this first. */

import { useCatalogue } from "./core/messages.js";

useCatalogue(JSON.parse(document.getElementById("messages")?.textContent ?? ""));
