/** The worker that answers the page's calls on the site. */
import { serve } from "./serve.js";

/** Whatever was pressed while Python loaded gets the link and the processor first. */
const REST_MS = 3000;

serve("backprop_lab.browser", (packs) => {
  // A pack that fails now is asked for again when it is needed.
  setTimeout(() => packs.fetchRest().catch(() => {}), REST_MS);
});
