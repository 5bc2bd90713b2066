/**
 * The service worker. `make site` writes it beside index.html, after a line that sets RELEASE.
 * Each release has its own folder and its own cache, so a page never mixes two of them.
 */

/** @type {any} */
const worker = self;
/** @type {{folder: string, hashes: Record<string, string>}} */
const { folder, hashes } = worker.RELEASE;
const { scope } = worker.registration;
const CACHE = `backprop-lab ${scope} ${folder}`;

/** It keeps all of the release, or none. */
async function keep() {
  const requests = Object.entries(hashes).map(([path, integrity]) =>
    // Some hosts add to the page that they serve, and it alone has the same address in each release.
    path === "./" ? new Request(path, { cache: "reload" }) : new Request(path, { integrity }),
  );
  const cache = await caches.open(CACHE);
  try {
    await cache.addAll(requests);
    const page = await (await cache.match("./"))?.text();
    if (!page?.includes(folder)) throw new Error("The host has another release by now.");
  } catch (error) {
    await caches.delete(CACHE);
    throw error;
  }
  await worker.skipWaiting();
}

/** @param {Request} request */
async function respond(request) {
  const { origin, pathname } = new URL(request.url);
  const isPage = [scope, `${scope}index.html`].includes(origin + pathname);
  const kept = isPage
    ? await caches.match(scope, { cacheName: CACHE, ignoreVary: true })
    : await caches.match(request, { ignoreVary: true });
  return kept ?? fetch(request);
}

/** Tell a page which release is kept. Earlier ones go once no open page can need them.
 * @param {{source: any, data: string}} message From a page, with the address of its release. */
async function hear({ source, data }) {
  source.postMessage(scope + folder);
  if (data !== scope + folder || (await worker.clients.matchAll()).length > 1) return;
  const ours = (await caches.keys()).filter((name) => name.startsWith(`backprop-lab ${scope} `));
  for (const name of ours.slice(0, Math.max(0, ours.indexOf(CACHE)))) await caches.delete(name);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(keep());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(worker.clients.claim());
worker.onmessage = (/** @type {any} */ event) => event.waitUntil(hear(event));
worker.onfetch = (/** @type {any} */ event) => event.respondWith(respond(event.request));
