/** Scrolling that stays in this page. The browser's own also scrolls a page that embeds it. */

/**
 * Scroll as little as will show `node`, or its top if it is too tall.
 * @param {Element} node
 */
export function bringIntoView(node) {
  if (!node.getClientRects().length) return;
  // What sticks to the screen stays where it is, so scrolling the page would only move the rest.
  let isStuck = false;
  for (let pane = node.parentElement; pane; pane = pane.parentElement) {
    const { scrollPaddingTop, scrollPaddingBottom, overflowY, position } = getComputedStyle(pane);
    const isPage = pane === document.documentElement;
    isStuck ||= position === "sticky";
    if (isPage && isStuck) return;
    if (!isPage && overflowY !== "auto") continue;
    const start = isPage ? 0 : pane.getBoundingClientRect().top;
    const { top, bottom } = node.getBoundingClientRect();
    const above = top - start - (parseFloat(scrollPaddingTop) || 0);
    const below = bottom - start - pane.clientHeight + (parseFloat(scrollPaddingBottom) || 0);
    pane.scrollTop += Math.min(above, Math.max(0, below));
  }
}

/** @param {HTMLElement} node */
export function focusInView(node) {
  node.focus({ preventScroll: true });
  bringIntoView(node);
}
