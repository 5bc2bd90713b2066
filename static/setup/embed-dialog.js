/** Lets a teacher choose what an embedded page shows, and gives its link and HTML. */
/** @import {Lab} from "../core/types.js" */
import { setUpFragment } from "../core/address.js";
import { onSite } from "../core/call.js";
import { el, loadStyle } from "../core/dom.js";
import { numberField, openDialog } from "../core/fields.js";
import { say } from "../core/messages.js";
import { copyButton } from "../files/copy.js";
import { GROUPS, DEFAULT_PARTS } from "./parts.js";

const PREVIEW_WIDTH = 900;

/** @param {string} group  @param {import("./parts.js").Part[]} parts */
function checkboxes(group, parts) {
  const boxes = parts.map(({ name }) => {
    const box = el("input", {
      type: "checkbox",
      value: name,
      checked: DEFAULT_PARTS.includes(name),
    });
    return el("label", {}, box, say(`setup.embed_part_${name.replace("-", "_")}`));
  });
  return el("fieldset", {}, el("legend", {}, say(`setup.embed_group_${group}`)), ...boxes);
}

/** @param {string} label  @param {string} copyTip */
function output(label, copyTip) {
  const field = el("input", { readonly: true, "aria-label": label, onfocus: () => field.select() });
  const button = copyButton(field, copyTip);
  /** @param {string} text */
  const show = (text) => {
    field.value = text;
    button.textContent = say("files.copy");
  };
  return { node: el("div", { class: "output" }, el("span", {}, label), field, button), show };
}

/** @param {string} src  @param {number} height */
function frameFor(src, height) {
  return el("iframe", { src, title: "Backprop Lab", width: "100%", height });
}

/** The real page, at the width of an article, shrunk to fit. */
function preview() {
  const node = el("div", { class: "preview", inert: true });
  const fit = () => node.style.setProperty("--shrink", String(node.clientWidth / PREVIEW_WIDTH));
  new ResizeObserver(fit).observe(node);
  const frame = el("iframe", { title: say("setup.embed_preview"), width: PREVIEW_WIDTH });
  /** @param {string} address  @param {number} height */
  const show = (address, height) => {
    frame.height = String(height);
    node.style.aspectRatio = String(PREVIEW_WIDTH / height);
    // Setting `src` again would add an entry to the browser's history.
    if (frame.isConnected) frame.contentWindow?.location.replace(address);
    else node.append(Object.assign(frame, { src: address }));
  };
  return { node, show };
}

/** @param {Lab} lab */
export async function openEmbedDialog(lab) {
  await loadStyle(new URL("./embed-dialog.css", import.meta.url));
  lab.pause();
  const { omitted } = setUpFragment(lab);
  if (omitted.length) {
    const text = say("setup.embed_too_large");
    return lab.store.set({ notice: { text, tone: "error" } });
  }
  let height = 560;
  const groups = Object.entries(GROUPS).map(([group, parts]) => checkboxes(group, parts));
  const choices = el("div", { class: "choices" }, ...groups);
  const link = output(say("setup.embed_link"), say("setup.embed_copy_link_tip"));
  const html = output("HTML", say("setup.embed_copy_html_tip"));
  const picture = preview();
  const update = () => {
    const ticked = [...choices.querySelectorAll("input")].filter((box) => box.checked);
    // With none named, the page would show the usual ones.
    for (const box of ticked) box.disabled = ticked.length === 1;
    const { fragment } = setUpFragment(lab, [["embed", ticked.map((box) => box.value).join()]]);
    const address = `${location.origin}${location.pathname}#${fragment}`;
    link.show(address);
    html.show(frameFor(address, height).outerHTML);
    picture.show(address, height);
    tall.show(height);
  };
  const tip = say("setup.embed_height_tip");
  const tall = numberField(
    { label: say("setup.embed_height"), tip, min: 200, max: 2000, integer: true },
    (value) => {
      height = value;
      update();
    },
  );
  choices.addEventListener("change", update);
  const command = el("code", {}, "backprop-lab serve --allow-frame https://that.site");
  const terms = onSite ? [say("site.embed_note")] : [say("setup.embed_note"), command];
  const note = el("p", { class: "note" }, ...terms);
  const size = el("div", { class: "output" }, el("span", {}, say("setup.embed_height")), tall.node);
  const result = el("div", { class: "result" }, picture.node, size, link.node, html.node, note);
  openDialog(say("setup.embed_title"), el("div", { id: "embed-dialog" }, choices, result));
  update();
}
