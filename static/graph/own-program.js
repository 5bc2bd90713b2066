/** The file that `show` was given. It is named in the header, and followed as it is saved. */
/** @import {Listing} from "../core/replies.js" */
/** @import {Lab} from "../core/types.js" */
import { pageKeys, setPageKey } from "../core/address.js";
import { call } from "../core/call.js";
import { el, throttled } from "../core/dom.js";
import { sleep } from "../core/driver.js";
import { say } from "../core/messages.js";
import { patiently } from "../core/retry.js";
import { attempt } from "../files/attempt.js";
import { whileRunning } from "../user-code/running.js";
import { ProgramView } from "./program.js";
import { stepIn } from "./stepper.js";

const POLL_MS = 500;

/** @param {HTMLElement} link  @param {Listing} listing */
function name(link, { name, verdict }) {
  link.replaceChildren(
    el("span", {}, name),
    el("b", { "data-verdict": verdict }, say(`graph.badge_${verdict}`)),
  );
}

/** @param {Lab} lab  @param {HTMLElement} link */
export async function mountOwnProgram(lab, link) {
  const program = new ProgramView(lab, null);
  const { stepper } = program;
  const isShown = () => lab.state.page === "program";
  const resumed = stepIn(pageKeys().get("line"));
  const remember = throttled(() => {
    if (program.listing) setPageKey("line", isShown() ? String(stepper.look.step) : null);
  }, 350);
  stepper.store.watch(({ look }) => look.step, remember);
  lab.store.watch(isShown, (shown) => {
    if (shown) program.show();
    else program.hide();
    remember();
  });

  const { signal } = new AbortController();
  /** A save that can't be run has no steps, and the next one goes on from here. */
  let step = 0;
  for (; ; await sleep(POLL_MS, signal)) {
    if (!isShown() || (document.hidden && program.listing)) continue;
    const known = program.listing?.version ?? "";
    const ask = () =>
      patiently(lab.store, signal, () =>
        whileRunning(lab.store, program.listing?.name, call("program", { known })),
      );
    const listing = (await attempt(lab, "", ask))?.listing;
    if (!listing) continue;
    name(link, listing);
    if (program.listing?.steps.length) step = stepper.look.step;
    program.open(listing, (known ? undefined : resumed) ?? listing.culprit ?? step);
    if (known) lab.store.set({ notice: { text: say("graph.ran_again", { name: listing.name }) } });
  }
}
