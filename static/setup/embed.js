/** Embed mode: the page shows only the parts that its address names. */
/** @import {Lab} from "../core/types.js" */
import { setUpFragment } from "../core/address.js";
import { el, loadStyle } from "../core/dom.js";
import { listed, say } from "../core/messages.js";
import { PARTS, readParts } from "./parts.js";

const CONTAINERS =
  "#transport, #transport .group, #bench, #results, #settings, #settings > section";

/** @type {HTMLAnchorElement | undefined} */
let fullLabLink;

/** A link to the same set-up in the whole lab. @param {Lab} lab */
function addFullLabLink(lab) {
  const link = el("a", { target: "_blank" }, say("setup.embed_open_full_lab"));
  lab.store.watch(
    (state) => [state.run?.spec, state.lesson],
    () => (link.href = `${location.pathname}#${setUpFragment(lab).fragment}`),
  );
  document.body.append(el("footer", { id: "full-lab-link" }, link));
  return link;
}

/** @param {Lab} lab  @param {string | undefined} text The value of `embed`, if there is one. */
export async function applyEmbed(lab, text) {
  await loadStyle(new URL("./embed.css", import.meta.url));
  const { shown, unknown } = readParts(text ?? "");
  const embedded = text !== undefined;
  const wanted = PARTS.filter(({ name }) => shown.includes(name))
    .map(({ selector }) => selector)
    .join();
  const all = PARTS.map(({ selector }) => selector).join();
  for (const node of document.querySelectorAll(`${all}, ${CONTAINERS}`)) {
    const needed = node.matches(wanted) || !!node.querySelector(wanted);
    node.classList.toggle("left-out", embedded && !needed);
  }
  document.body.classList.toggle("embedded", embedded);
  fullLabLink ??= addFullLabLink(lab);
  if (unknown.length) {
    const known = listed(PARTS.map(({ name }) => name));
    const text = say("setup.embed_unknown_part", { name: unknown[0].slice(0, 40), known });
    lab.store.set({ notice: { text, tone: "error" } });
  }
}
