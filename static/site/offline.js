/** Has the browser keep the whole site, and says when it does, or when it holds a newer release. */
/** @import {Lab, Notice} from "../core/types.js" */
import { say } from "../core/messages.js";
import { isEmbedded } from "../files/local-storage.js";

/** By then the worker has fetched the largest files, and the browser has them at hand. */
const REST_MS = 6000;
const RELEASE = new URL("../../", import.meta.url).href;

/** Say it once no other notice is showing. @param {Lab} lab  @param {Notice} notice */
function sayLater({ store }, notice) {
  if (!store.state.notice) return store.set({ notice });
  setTimeout(() => sayLater(/** @type {Lab} */ ({ store }), notice), REST_MS);
}

/** @param {Lab} lab */
export function keepOffline(lab) {
  // Browsers offer this only over HTTPS and on localhost. An embedded lab stores nothing.
  if (isEmbedded() || !navigator.serviceWorker) return;
  const { serviceWorker } = navigator;
  const wasKept = !!serviceWorker.controller;
  const ask = () => serviceWorker.controller?.postMessage(RELEASE);
  serviceWorker.oncontrollerchange = ask;
  serviceWorker.onmessage = ({ data: kept }) => {
    const action = { label: say("site.reload"), run: () => location.reload() };
    if (kept !== RELEASE) sayLater(lab, { text: say("site.new_release"), action });
    else if (!wasKept) sayLater(lab, { text: say("site.works_offline") });
  };
  ask();
  // Where the browser refuses, as in some private windows, the site still works online.
  setTimeout(() => serviceWorker.register("offline.js").catch(() => {}), REST_MS);
}
