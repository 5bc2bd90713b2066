/** A worker's side of static/core/worker-door.js. */
/** @import {Answer} from "../core/types.js" */
import { Downloads, inSite } from "./downloads.js";
import { Packs } from "./packs.js";
import { answerOf, startPython } from "./python.js";

/**
 * What a worker tells the page.
 * @typedef {{fetched: number} | {ready: true} | {lost: string} | {id: number, answer: Answer}
 *   | {id: number, raised: string} | {id: number, unfetched: true}} News
 */

/** @param {News} news  @param {Transferable[]} transfer */
const tell = (news, transfer = []) => postMessage(news, { transfer });

/** A Python error's message is its whole traceback. @param {unknown} error */
const lastLine = (error) => `${String(error).trim().split("\n").at(-1)}`.slice(0, 200);

/** @param {unknown} error */
const lose = (error) => tell({ lost: lastLine(error) });

/**
 * Pyodide fetches its WebAssembly itself, shows no progress, needs the host to know that file's
 * type, and waits for ever if it fails. So for that one call, it is handed the bytes.
 * @param {Uint8Array<ArrayBuffer>} wasm
 */
function supplyWasm(wasm) {
  const [{ fetch }, { instantiateStreaming }] = [globalThis, WebAssembly];
  globalThis.fetch = async (address, options) =>
    String(address).endsWith(".wasm") ? new Response() : fetch(address, options);
  WebAssembly.instantiateStreaming = (_, imports) => {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
    const instance = WebAssembly.instantiate(wasm, imports);
    instance.catch(lose);
    return instance;
  };
}

async function load() {
  const [index, pyodide, core, { gunzipSync }] = await Promise.all([
    Downloads.json("python/index.json"),
    ...["pyodide.js", "pyodide.asm.js", "fflate.js"].map(
      (name) => import(inSite(`python/${name}`)),
    ),
  ]);
  const downloads = new Downloads(index.firstBytes, (fetched) => tell({ fetched }));
  const packs = new Packs(index.packs, gunzipSync);
  const [wasm] = await Promise.all([
    downloads.bytes("python/pyodide.asm.wasm"),
    packs.fetch("first", downloads),
  ]);
  supplyWasm(wasm);
  const python = await startPython(pyodide.loadPyodide, {
    indexURL: inSite("python/"),
    createPyodideModule: core.default,
    fsInit: (/** @type {any} */ FS) => packs.mount(FS),
  });
  python._api.on_fatal = lose;
  return { python, packs };
}

/**
 * Load Python, and answer the page's calls with the `answer` of one of its modules.
 * @param {string} module  @param {(packs: Packs, python: any) => unknown} afterLoad
 */
export async function serve(module, afterLoad) {
  try {
    const { python, packs } = await load();
    const { answer } = python.pyimport(module);
    await afterLoad(packs, python);
    answerCalls(answer, packs);
    tell({ ready: true });
  } catch (error) {
    lose(error);
  }
}

/** @param {any} door  @param {Packs} packs */
function answerCalls(door, packs) {
  /** @type {Set<number>} */
  const wanted = new Set();
  onmessage = async ({ data: message }) => {
    if (message.abort) return void wanted.delete(message.abort);
    const [{ id }, { failures }] = [message, packs];
    wanted.add(id);
    try {
      const answer = await answerOf(door, message, () => !wanted.has(id));
      tell({ id, answer }, [answer.body.buffer]);
    } catch (error) {
      if (packs.failures > failures) return tell({ id, unfetched: true });
      console.error(error);
      tell({ id, raised: lastLine(error) });
    } finally {
      wanted.delete(id);
    }
  };
}
