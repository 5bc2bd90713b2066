/** Lets a teacher choose what an embedded page shows, and gives its link and HTML. */
/** @import {Lab} from "../core/types.js" */
import { fragmentFor } from "../core/address.js";
import { el, loadStyle } from "../core/dom.js";
import { numberField, openDialog } from "../core/fields.js";
import { copyButton } from "../files/copy.js";
import { GROUPS, DEFAULT_PARTS } from "./parts.js";

const PREVIEW_WIDTH = 900;

/** @param {string} title  @param {import("./parts.js").Part[]} parts */
function checkboxes(title, parts) {
  const boxes = parts.map(({ name, label }) => {
    const box = el("input", {
      type: "checkbox",
      value: name,
      checked: DEFAULT_PARTS.includes(name),
    });
    return el("label", {}, box, label);
  });
  return el("fieldset", {}, el("legend", {}, title), ...boxes);
}

/** @param {string} label */
function output(label) {
  const field = el("input", { readonly: true, "aria-label": label, onfocus: () => field.select() });
  const button = copyButton(field, `Copy the ${label} to the clipboard.`);
  /** @param {string} text */
  const show = (text) => {
    field.value = text;
    button.textContent = "Copy";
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
  const frame = el("iframe", { title: "Preview", width: PREVIEW_WIDTH });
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
  const { omitted } = fragmentFor(lab.asked);
  if (omitted.length) {
    const text = "This data is too large for an address, so it can't be embedded. Save the run.";
    return lab.store.set({ notice: { text, tone: "error" } });
  }
  let height = 560;
  const groups = Object.entries(GROUPS).map(([title, parts]) => checkboxes(title, parts));
  const choices = el("div", { class: "choices" }, ...groups);
  const [link, html, picture] = [output("Link"), output("HTML"), preview()];
  const update = () => {
    const ticked = [...choices.querySelectorAll("input")].filter((box) => box.checked);
    // With none named, the page would show the usual ones.
    for (const box of ticked) box.disabled = ticked.length === 1;
    const { fragment } = fragmentFor(lab.asked, [["embed", ticked.map((box) => box.value).join()]]);
    const address = `${location.origin}${location.pathname}#${fragment}`;
    link.show(address);
    html.show(frameFor(address, height).outerHTML);
    picture.show(address, height);
    tall.show(height);
  };
  const tip = "The frame's height in pixels. Its width follows the page that holds it.";
  const tall = numberField(
    { label: "Height", tip, min: 200, max: 2000, integer: true },
    (value) => {
      height = value;
      update();
    },
  );
  choices.addEventListener("change", update);
  const note = el(
    "p",
    { class: "note" },
    "It opens this set-up, untrained. Readers must be able to reach this server, and another site may frame it only if it was started like this:",
    el("code", {}, "backprop-lab serve --allow-frame https://that.site"),
  );
  const size = el("div", { class: "output" }, el("span", {}, "Height"), tall.node);
  const result = el("div", { class: "result" }, picture.node, size, link.node, html.node, note);
  openDialog("Embed in your own page", el("div", { id: "embed-dialog" }, choices, result));
  update();
}
