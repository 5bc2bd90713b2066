/**
 * Goes through the first screen with the page's own engine and the site's own Python. It records
 * the first update and the list of lessons in each language, and which files Python opens on the
 * way to Play.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

import { callThrough } from "../../static/core/call.js";
import { Lab } from "../../static/core/lab.js";
import { fromBytes, toJson } from "../../static/core/wire.js";
import { mountLazily, split } from "../../static/python/packs.js";
import { answerOf, startPython } from "../../static/python/python.js";

const [folder, ...languages] = process.argv.slice(2);
const sizes = JSON.parse(readFileSync(`${folder}/sizes.json`));
const files = new Map(split(new Uint8Array(readFileSync(`${folder}/files`)), sizes));
const opened = [];
const python = await startPython(loadPyodide, {
  indexURL: folder,
  createPyodideModule,
  fsInit: (FS) =>
    mountLazily(FS, [...files.keys()], (path) => opened.push(path) && [[path, files.get(path)]]),
});
const door = python.pyimport("backprop_lab.browser").answer;

/** A `call` that adds each of its questions and replies to `calls`. */
function recording(language, calls) {
  async function send({ name, json }) {
    const answer = await answerOf(door, { name, json, language, data: undefined }, () => false);
    const reply = toJson(fromBytes(answer.body));
    if (answer.status !== 200) throw new Error(`${name} was refused: ${reply}`);
    calls.push({ name, json, reply });
    return { status: 200, body: Buffer.from(reply) };
  }
  return callThrough({ send });
}

async function rehearse(language) {
  const calls = [];
  const screen = { isHidden: () => false, onShown() {}, oncePerFrame: (draw) => draw };
  const lab = new Lab(recording(language, calls), screen);
  lab.start({});
  await lab.settled();
  lab.finishUpdate();
  await lab.settled();
  const recorded = [...calls];
  lab.play();
  while (lab.state.playing && lab.state.run.step < 100) await sleep(10);
  lab.pause();
  await lab.settled();
  return recorded;
}

const recorded = {};
for (const language of languages) recorded[language] = await rehearse(language);
// The list of lessons can be read while Python loads, but Play doesn't wait for their files.
const first = [...opened];
for (const language of languages) await recording(language, recorded[language])("lessons", {});
writeFileSync(`${folder}/rehearsal.json`, JSON.stringify({ recorded, opened: first }));
process.exit();
