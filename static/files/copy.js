/** A button that copies a field's text. */
import { el } from "../core/dom.js";

/** @param {HTMLInputElement | HTMLTextAreaElement} field  @param {string} tip */
export function copyButton(field, tip) {
  const button = el("button", { "aria-live": "polite", "data-tip": tip }, "Copy");
  button.addEventListener("click", () => {
    field.select();
    // A class's server has plain HTTP, where `navigator.clipboard` doesn't exist.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
  return button;
}
