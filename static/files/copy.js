/** A button that copies a field's text. */
import { el } from "../core/dom.js";
import { say } from "../core/messages.js";

/** @param {HTMLInputElement | HTMLTextAreaElement} field  @param {string} tip */
export function copyButton(field, tip) {
  const button = el("button", { "aria-live": "polite", "data-tip": tip }, say("files.copy"));
  button.addEventListener("click", () => {
    field.select();
    // A class's server has plain HTTP, where `navigator.clipboard` doesn't exist.
    button.textContent = document.execCommand("copy")
      ? say("files.copied")
      : say("files.copy_by_hand");
  });
  return button;
}
