/** Which of a folder's files are pictures, and of which class. No DOM. */

/**
 * @typedef {{path: string, file: File}} Found
 * @typedef {Found & {label: string, split: "train" | "test"}} Sorted
 */

const PICTURE = /\.(png|jpe?g|jfif|gif|webp|bmp|avif|hei[cf]|tiff?)$/i;
/** What systems leave in folders. */
const LITTER = /(^|\/)(\.|__MACOSX\/|(thumbs\.db|desktop\.ini)$)/i;
const SPLIT = /^(?:.*[ _-])?(train|test|val)(?:ing|id|idation)?(?:[ _-]?(?:set|data|images))?$/i;

/** @param {string | undefined} folder */
const splitOf = (folder) => SPLIT.exec(folder ?? "")?.[1].toLowerCase();

/** Each list of folders, from the first level at which they differ. @param {string[][]} lists */
function fromFirstFork(lists) {
  const names = (/** @type {number} */ level) => new Set(lists.flatMap((all) => all[level] ?? []));
  let level = 0;
  while (names(level).size === 1) level++;
  return lists.map((folders) => folders.slice(level));
}

/**
 * A class is a folder, with all that is below it. Above the classes there may be a level of train
 * and test. Validation pictures are tested on only where there are no test pictures.
 * @param {Found[]} found
 * @returns {{pictures: Sorted[], classless: string[], others: string[]}} With the paths that are left out.
 */
export function sortFolder(found) {
  const files = found
    .filter(({ path }) => !LITTER.test(path.slice(path.indexOf("/"))))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const pictures = files.filter(({ path }) => PICTURE.test(path));
  let folders = fromFirstFork(pictures.map(({ path }) => path.split("/").slice(0, -1)));
  let splits = folders.map(([first]) => splitOf(first));
  const levelled = folders.some((each, i) => splits[i] === "train" && each.length > 1);
  if (levelled && splits.some((split) => split === "test" || split === "val")) {
    // An archive is often unpacked into a folder of its own name.
    const below = folders.map((each, i) =>
      each.slice(each[0] === each[1] ? 2 : 1).filter(() => splits[i]),
    );
    folders = fromFirstFork(below);
  } else splits = [];
  const tested = splits.some((split, i) => split === "test" && folders[i].length) ? "test" : "val";
  /** @type {Sorted[]} */
  const sorted = pictures.map((picture, i) => ({
    ...picture,
    label: folders[i][0],
    split: splits[i] === tested ? "test" : "train",
  }));
  return {
    pictures: sorted.filter(({ label }) => label),
    classless: sorted.filter(({ label }) => !label).map(({ path }) => path),
    others: files.map(({ path }) => path).filter((path) => !PICTURE.test(path)),
  };
}

/** At most so many, spread evenly over each class of each split. @param {Sorted[]} pictures  @param {number} most */
export const thinned = (pictures, most) =>
  pictures.filter((_, i) => (i * most) % pictures.length < most);

/** @param {string} name */
export const isCode = (name) => /\.(py|ipynb)$/.test(name);

/** Every file in or below what was dropped. @param {FileSystemEntry} entry  @returns {AsyncGenerator<Found>} */
export async function* filesBelow(entry) {
  if (entry.isFile) {
    const read = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => read.file(resolve, reject));
    return yield { path: entry.fullPath.slice(1), file };
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** A reader gives a hundred at a time. @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return;
    for (const each of some) yield* filesBelow(each);
  }
}
