/** Redrawing controls without losing the keyboard's place. */

/** Draw anew, and focus the control with the same name. @param {HTMLElement} root  @param {() => void} draw */
export function keepingFocus(root, draw) {
  const label = root.querySelector(":focus")?.ariaLabel;
  draw();
  if (!label) return;
  const same = root.querySelector(`[aria-label="${CSS.escape(label)}"]`);
  if (same instanceof HTMLElement) same.focus({ preventScroll: true });
}
