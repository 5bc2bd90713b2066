"""Everything that a tab has in the browser's storage: as JSON, and back again."""

from typing import Any

from playwright.sync_api import Page

# JSON has no Blob and no undefined, so they become {"$blob": base64, type} and {"$undefined": 1}.
DUMP = """async () => {
  const result = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
  const encode = async (value) => {
    if (value === undefined) return { $undefined: 1 };
    if (value instanceof Blob) {
      const bytes = new Uint8Array(await value.arrayBuffer());
      return { $blob: btoa(String.fromCharCode(...bytes)), type: value.type };
    }
    if (Array.isArray(value)) return Promise.all(value.map(encode));
    if (value === null || typeof value !== "object") return value;
    if (value.constructor !== Object) throw new Error(`No JSON for ${value.constructor.name}.`);
    const pairs = Object.entries(value).map(async ([key, each]) => [key, await encode(each)]);
    return Object.fromEntries(await Promise.all(pairs));
  };
  const databases = [];
  for (const { name, version } of await indexedDB.databases()) {
    const [database, stores] = [await result(indexedDB.open(name)), {}];
    for (const each of database.objectStoreNames) {
      const store = database.transaction(each).objectStore(each);
      const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(result));
      stores[each] = await encode(Object.fromEntries(keys.map((key, i) => [key, values[i]])));
    }
    database.close();
    databases.push({ name, version, stores });
  }
  return { at: Date.now(), databases, session: { ...sessionStorage }, local: { ...localStorage } };
}"""

# Stored runs expire, so every time is moved on until the dump seems to have been made just now.
LOAD = """async ({ at, databases, session, local, state, fragment }) => {
  const result = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
  const age = Date.now() - at;
  const fresh = (item) => (Number.isFinite(item?.at) ? { ...item, at: item.at + age } : item);
  const decode = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(decode);
    if ("$undefined" in value) return undefined;
    if ("$blob" in value) {
      const bytes = Uint8Array.from(atob(value.$blob), (letter) => letter.charCodeAt(0));
      return new Blob([bytes], { type: value.type });
    }
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, decode(each)]));
  };
  for (const { name } of await indexedDB.databases()) await result(indexedDB.deleteDatabase(name));
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const [each, records] of Object.entries(decode(stores))) {
        const store = opening.result.createObjectStore(each);
        for (const [key, record] of Object.entries(records)) store.put(fresh(record), key);
      }
    };
    (await result(opening)).close();
  }
  for (const [storage, items] of [[sessionStorage, session], [localStorage, local]]) {
    storage.clear();
    for (const [key, text] of Object.entries(items)) {
      storage.setItem(key, JSON.stringify(fresh(JSON.parse(text))));
    }
  }
  history.replaceState(state, "", `./${fragment}`);
}"""


def dump_tab(page: Page, url: str) -> dict[str, Any]:
    """It leaves the lab first, so the dump holds what the page writes as it closes."""
    entry = page.evaluate("({ state: history.state, fragment: location.hash })")
    page.goto(f"{url}healthz")
    return {**entry, **page.evaluate(DUMP)}


def load_tab(page: Page, url: str, dump: dict[str, Any]) -> None:
    """Replace the browser's storage by the dump, and reload the lab as the tab's owner would."""
    page.goto(f"{url}healthz")
    page.evaluate(LOAD, dump)
    page.reload()
