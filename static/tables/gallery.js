/** The preview of a table of pixels: some images of each class, as the network will get them. */
/** @import {TablePreview} from "../core/replies.js" */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";
import { drawImage } from "../core/pixels.js";

/** @param {NonNullable<TablePreview["images"]>} images */
export function gallery({ pixels, labels }) {
  const figures = [...new Set(labels)].map((name) => {
    const canvases = labels.flatMap((label, i) => {
      if (label !== name) return [];
      const canvas = el("canvas");
      drawImage(canvas, pixels, i);
      return canvas;
    });
    return el("figure", {}, el("div", {}, ...canvases), el("figcaption", { title: name }, name));
  });
  const words = { role: "group", tabindex: 0, "aria-label": say("tables.some_images") };
  return el("div", { class: "gallery", ...words }, ...figures);
}
