/** The lab and its engine, with the real operations behind `call` and nothing drawn. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import "./english.js";
import { CallError } from "../../static/core/errors.js";
import { Lab } from "../../static/core/lab.js";
import { expireNotices } from "../../static/core/notices.js";
import { currentStage } from "../../static/core/stages.js";
import { startPython } from "./python.js";

const python = startPython();
after(python.stop);

const screen = { isHidden: () => false, onShown() {}, oncePerFrame: (draw) => draw };

/** A lab at rest. `door.before` is awaited before each call, and `door.names` lists the calls. */
async function opened(asked = {}) {
  const door = { names: [], before() {} };
  const lab = new Lab(async (name, request) => {
    door.names.push(name);
    await door.before(name);
    return python.call(name, request);
  }, screen);
  lab.start(asked);
  await lab.settled();
  return { lab, door };
}

async function updates(lab, count) {
  for (let i = 0; i < count; i++) lab.finishUpdate();
  return (await lab.settled()).run;
}

async function playTo(lab, update) {
  lab.store.set({ until: { kind: "update", value: update } });
  lab.setSpeed("max");
  lab.play();
  return (await lab.settled()).run;
}

/** What a program that edits the run and sends it back would get. Each leg is [updates, edit]. */
async function byHand(...legs) {
  let { run } = await python.call("start", {});
  for (const [steps, edit] of legs) {
    ({ run } = await python.call("train", { run, steps }));
    edit?.(run);
  }
  return run;
}

async function withTwoChanges() {
  const { lab, door } = await opened();
  await updates(lab, 2);
  lab.set({ "train.lr": 0.1, "train.optimizer": "adam" });
  await updates(lab, 2);
  lab.edit("W1", [0, 1], 7);
  await updates(lab, 2);
  const expected = await byHand(
    [2, (run) => Object.assign(run.spec.train, { lr: 0.1, optimizer: "adam" })],
    [2, (run) => (run.params.W1[0][1] = 7)],
    [2],
  );
  return { lab, door, expected };
}

test("stepping through one update asks for nothing", async () => {
  const { lab, door } = await opened();
  const [calls, seen] = [door.names.length, []];
  for (let i = 0; i < 9; i++) {
    lab.step();
    seen.push(currentStage(lab.state).id);
  }
  const layers = ["affine_1", "sigmoid", "affine_2", "loss"];
  assert.deepEqual(seen, [
    ...layers.map((layer) => `forward.${layer}`),
    ...layers.toReversed().map((layer) => `backward.${layer}`),
    "update",
  ]);
  assert.equal(door.names.length, calls);
});

test("steps that are pressed before an answer comes are all taken", async () => {
  const { lab } = await opened();
  for (let i = 0; i < 23; i++) lab.step();
  const { run, cursor } = await lab.settled();
  assert.deepEqual([run.step, cursor], [2, 3]);
  assert.deepEqual(run, await byHand([2]));
});

test("a change acts from its own update on", async () => {
  const { lab, expected } = await withTwoChanges();
  assert.deepEqual(lab.state.run, expected);
});

for (const [way, goOn] of [
  ["stepping", (lab) => updates(lab, 5)],
  ["playing", (lab) => playTo(lab, 6)],
  ["travelling", async (lab) => (lab.travel(6), (await lab.settled()).run)],
]) {
  test(`${way} on from the past makes the same changes again`, async () => {
    const { lab, expected } = await withTwoChanges();
    const { history } = lab.state;
    const bare = { ...history, checkpoints: history.checkpoints.slice(0, 1) };
    lab.open({ history: bare, step: 1, cursor: 0 });
    assert.equal((await lab.settled()).run.spec.train.optimizer, "sgd");
    assert.deepEqual(await goOn(lab), expected);
  });
}

test("a replay to an edit shows it, and keeps the checkpoint from before it", async () => {
  const { lab } = await withTwoChanges();
  const { history } = lab.state;
  const before = history.checkpoints.find(({ step }) => step === 4);
  const checkpoints = history.checkpoints.slice(0, 1);
  lab.open({ history: { ...history, checkpoints }, step: 4, cursor: 0 });
  const arrived = await lab.settled();
  assert.equal(arrived.run.params.W1[0][1], 7);
  assert.deepEqual(arrived.history.checkpoints.at(-1), before);
});

test("Back from the batch shows the Update before it", async () => {
  const { lab } = await opened();
  await playTo(lab, 40);
  lab.back();
  await lab.settled();
  assert.equal(currentStage(lab.state).id, "update");
  assert.deepEqual(lab.state.run, await byHand([39]));
});

test("the stage on screen stays when dropout adds stages before it", async () => {
  const { lab } = await opened();
  lab.goToStage(3);
  lab.set({ "net.dropout": 0.5 });
  await lab.settled();
  assert.deepEqual([lab.state.cursor, currentStage(lab.state).id], [4, "forward.affine_2"]);
});

test("an answer that an edit has overtaken is dropped", async () => {
  const { lab, door } = await opened();
  door.before = () => {
    door.before = () => {};
    lab.set({ "train.lr": 0.25 });
  };
  lab.set({ "train.lr": 0.5 });
  assert.equal((await lab.settled()).trace.stages.at(-1).lr, 0.25);
});

test("a refused change is taken back, and its cause is shown", async () => {
  const { lab } = await opened();
  const before = await updates(lab, 3);
  lab.set({ "net.frozen": ["W9"] });
  const { run, notice } = await lab.settled();
  assert.deepEqual(run, before);
  assert.match(notice.text, /W9/);
});

test("while nothing answers the run can be saved, and it goes on afterwards", async () => {
  const { lab, door } = await opened();
  const before = await playTo(lab, 40);
  door.before = () => {
    door.before = () => assert.deepEqual([lab.state.trouble, lab.shown.run], ["Away.", before]);
    throw new CallError("away", "Away.", true);
  };
  lab.travel(25);
  const stop = lab.store.watch(
    (state) => state.trouble,
    (trouble) => trouble && lab.travel(26),
  );
  const { run, trouble } = await lab.settled();
  stop();
  assert.deepEqual([run, trouble], [await byHand([26]), null]);
});

test("Undo brings back a run that a new shape replaced", async () => {
  const { lab } = await opened();
  const before = await updates(lab, 3);
  lab.set({ "net.hidden": [5] });
  assert.equal((await lab.settled()).run.step, 0);
  lab.undo();
  assert.deepEqual((await lab.settled()).run, before);
});

test("Reset on the way to another update goes to the first weights, with the rate there", async () => {
  const { lab } = await withTwoChanges();
  lab.travel(3);
  lab.reset();
  const { run } = await lab.settled();
  assert.deepEqual([run.params, run.spec.train.lr], [(await byHand()).params, 0.1]);
});

test("two quick changes of shape are advised on together", async () => {
  const { lab } = await opened();
  const ends = { inputs: 2, outputs: 3 };
  lab.reshape({ "net.hidden": [64, 64] }, ends);
  lab.reshape({ "net.activation": "relu" }, ends);
  const { run, notice } = await lab.settled();
  const { hidden, activation, init } = run.spec.net;
  assert.deepEqual([hidden, activation, init], [[64, 64], "relu", "he"]);
  assert.match(notice.text, /He's/);
});

test("the curves begin with the run as it was changed at update 0, until Reset", async () => {
  const { lab } = await opened();
  const first = () => lab.state.history.curves.train_loss[0];
  const untouched = first();
  lab.edit("W2", [0, 1], 7);
  const edited = (await lab.settled()).metrics.train_loss;
  assert.notEqual(edited, untouched);
  assert.equal(first(), edited);
  lab.reset();
  await lab.settled();
  assert.equal(first(), untouched);

  const points = [[0.5, 0.5, 1]];
  lab.set({ "data.points": points, "train.lr": 0.25 });
  await playTo(lab, 3);
  const painted = await python.call("start", { spec: { data: { points } } });
  assert.deepEqual([first(), lab.state.history.curves.rate[0]], [painted.metrics.train_loss, 0.25]);
});

test("a refusal stays on the screen until the user goes on", async () => {
  const { lab } = await opened();
  expireNotices(lab.store);
  for (const goOn of [() => lab.set({ "train.lr": 0.5 }), () => lab.finishUpdate()]) {
    lab.set({ "net.frozen": ["W9"] });
    assert.match((await lab.settled()).notice.text, /W9/);
    goOn();
    assert.equal((await lab.settled()).notice, null);
  }
});
