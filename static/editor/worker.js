/** The worker in which the user's code runs. */
import { serve } from "../python/serve.js";

/** The ways to other hosts, to other tabs, and to what this browser has stored. */
const TAKEN_AWAY = [
  ...["fetch", "XMLHttpRequest", "WebSocket", "WebSocketStream", "WebTransport", "EventSource"],
  ...["Worker", "importScripts", "BroadcastChannel", "indexedDB", "caches"],
];

/** @param {object} owner  @param {string} name */
function takeAway(owner, name) {
  for (let each = owner; each; each = Object.getPrototypeOf(each))
    Reflect.deleteProperty(each, name);
}

// This keeps accidents out, and not attacks: the code is the user's own.
serve("backprop_lab.editor.door", () => {
  for (const name of TAKEN_AWAY) takeAway(globalThis, name);
  takeAway(navigator, "storage");
});
