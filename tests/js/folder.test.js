import assert from "node:assert/strict";
import { test } from "node:test";

import { sortFolder, thinned } from "../../static/tables/folder.js";

const sorted = (...paths) => sortFolder(paths.map((path) => ({ path })));
const labels = (...paths) => sorted(...paths).pictures.map((each) => `${each.split} ${each.label}`);

test("a class is the first folder at which pictures part ways, with all below it", () => {
  assert.deepEqual(
    labels("zip/pets/cat/in/1.JPG", "zip/pets/cat/out/1.png", "zip/pets/狗/1.webp"),
    ["train cat", "train cat", "train 狗"],
  );
});

test("what systems leave in folders is passed over, and other strays are named", () => {
  const litter = [
    "p/.DS_Store",
    "p/a/Thumbs.db",
    "p/a/._1.png",
    "p/__MACOSX/a/1.png",
    "p/.git/x.png",
  ];
  const found = sorted("p/a/1.png", "p/b/1.png", "p/cover.png", "p/a/notes.txt", ...litter);
  assert.equal(found.pictures.length, 2);
  assert.deepEqual([found.classless, found.others], [["p/cover.png"], ["p/a/notes.txt"]]);
});

test("a level of train and test divides the pictures, and a class called train doesn't", () => {
  const parts = (...folders) => labels(...folders.map((folder) => `p/${folder}/1.png`));
  assert.deepEqual(parts("test/a", "train/a", "train/b", "val/b"), [
    "test a",
    "train a",
    "train b",
    "train b",
  ]);
  assert.deepEqual(parts("test", "training_set/a", "valid/b"), ["train a", "test b"]);
  assert.deepEqual(parts("seg_test/seg_test/a", "seg_train/seg_train/b"), ["test a", "train b"]);
  assert.deepEqual(parts("bus", "test", "train"), ["train bus", "train test", "train train"]);
});

test("thinning takes the same share of each class", () => {
  const pictures = [..."a".repeat(700), ..."b".repeat(300)];
  assert.equal(thinned(pictures, 10).join(""), "aaaaaaabbb");
});
