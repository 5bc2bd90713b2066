/**
 * Python's files come in packs, each of them some files end to end, gzipped. The pack `first` holds
 * what the first screen opens. Any other is unpacked when one of its files is first opened.
 */
import { Downloads, bytesAtOnce } from "./downloads.js";

/** @typedef {Record<string, number>} Sizes Of a pack's files, by path, in order. */

const INPUT_OUTPUT_ERROR = 29;

/** @param {Uint8Array} content  @param {Sizes} sizes  @returns {[string, Uint8Array][]} */
export function split(content, sizes) {
  let end = 0;
  return Object.entries(sizes).map(([path, size]) => [path, content.subarray(end, (end += size))]);
}

/**
 * Make empty files, so that Python finds them, and have each filled just before it is opened.
 * @param {any} FS Emscripten's file system.  @param {string[]} paths
 * @param {(path: string) => Iterable<[string, Uint8Array]>} contentsFor That file's, and any others'.
 */
export function mountLazily(FS, paths, contentsFor) {
  const folders = new Set(paths.map((path) => path.slice(0, path.lastIndexOf("/"))));
  for (const folder of folders) FS.mkdirTree(folder);
  for (const path of paths) FS.create(path);
  const empty = new Set(paths);
  const { open } = FS;
  FS.open = (/** @type {string} */ path, /** @type {unknown[]} */ ...rest) => {
    for (const [each, content] of empty.has(path) ? contentsFor(path) : []) {
      empty.delete(each);
      FS.writeFile(each, content, { canOwn: true });
    }
    return open(path, ...rest);
  };
}

export class Packs {
  /** How often Python has needed a pack that couldn't be fetched. */
  failures = 0;
  /** @type {Map<string, Uint8Array>} */
  #fetched = new Map();
  #index;
  #gunzip;

  /** @param {Record<string, Sizes>} index  @param {(packed: Uint8Array) => Uint8Array} gunzip */
  constructor(index, gunzip) {
    this.#index = index;
    this.#gunzip = gunzip;
  }

  /** @param {string} name */
  async fetch(name, downloads = new Downloads(1, () => {})) {
    if (this.#fetched.has(name)) return;
    this.#fetched.set(name, await downloads.bytes(`python/${name}.pack`));
  }

  /** After this, Python needs the network no more. */
  async fetchRest() {
    for (const name of Object.keys(this.#index)) await this.fetch(name);
  }

  /** @param {any} FS */
  mount(FS) {
    const packOf = new Map(
      Object.entries(this.#index).flatMap(([name, sizes]) =>
        Object.keys(sizes).map((path) => [path, name]),
      ),
    );
    mountLazily(FS, [...packOf.keys()], (path) => {
      try {
        return this.#unpacked(packOf.get(path) ?? "");
      } catch {
        // Any other error would be the end of Python.
        this.failures += 1;
        throw new FS.ErrnoError(INPUT_OUTPUT_ERROR);
      }
    });
  }

  /** @param {string} name */
  #unpacked(name) {
    const packed = this.#fetched.get(name) ?? bytesAtOnce(`python/${name}.pack`);
    const content = this.#gunzip(packed);
    this.#fetched.set(name, packed);
    return split(content, this.#index[name]);
  }
}
