/** The Your code page, unless `show` has a program there. It is fetched when it is first opened. */
/** @import {Lab} from "../core/types.js" */
import { pageKeys, setPageKey } from "../core/address.js";
import { onSite } from "../core/call.js";
import { attempt } from "../files/attempt.js";

/** @typedef {{show: () => void, hide: () => void, open?: (files: File[]) => void}} Page */

/** @type {Promise<Page | void> | undefined} */
let page;

/** For code that is dropped on another page. A server's page takes none. @param {Lab} lab  @param {File[]} files */
export async function openCode(lab, files) {
  lab.store.set({ page: "program" });
  (await page)?.open?.(files);
}

/** @param {Lab} lab */
export function mountEditor(lab) {
  if (document.querySelector("#pages [data-showing]")) return;
  const load = async () => {
    const { openPage } = await (onSite ? import("./page.js") : import("./on-server.js"));
    return openPage(lab);
  };
  const isOpen = () => lab.state.page === "program";
  const follow = () => pageKeys().has("code") && lab.store.set({ page: "program" });
  follow();
  addEventListener("hashchange", follow);
  lab.store.watch(isOpen, async (open) => {
    if (!open && !page) return;
    setPageKey("code", open ? "1" : null);
    const loaded = await (page ??= attempt(lab, "", load));
    if (!loaded) page = undefined;
    if (isOpen()) loaded?.show();
    else loaded?.hide();
  });
}
