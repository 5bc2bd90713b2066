/** The lab and its engine, with the real operations behind `call` and nothing drawn. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import "./english.js";
import { CallError } from "../../static/core/errors.js";
import { Lab } from "../../static/core/lab.js";
import { expireNotices } from "../../static/core/notices.js";
import { nested, withSettings } from "../../static/core/settings.js";
import { currentStage } from "../../static/core/stages.js";
import { flat, largest, withValue } from "../../static/core/tensors.js";
import { startPython } from "./python.js";

const python = startPython();
after(python.stop);

const screen = { isHidden: () => false, onShown() {}, oncePerFrame: (draw) => draw };

/**
 * A lab at rest. `door.before` is awaited before each call, `door.names` lists the calls, and
 * `door.python` answers them.
 */
async function opened(asked = {}) {
  const door = { names: [], before() {}, python };
  const lab = new Lab(async (name, request) => {
    door.names.push(name);
    await door.before(name, request);
    return door.python.call(name, request);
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
const byHand = (...legs) => byHandFrom({}, ...legs);

async function byHandFrom(spec, ...legs) {
  let { run } = await python.call("start", { spec });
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

test("after one long replay, Back replays only a few updates", async () => {
  const { lab, door } = await opened();
  const { history } = (await playTo(lab, 200), lab.state);
  const checkpoints = [history.checkpoints[0], history.checkpoints.at(-1)];
  lab.open({ history: { ...history, checkpoints }, step: 200, cursor: 0 });
  await lab.settled();
  const from = [];
  door.before = (name, request) => name === "replay" && from.push(request.checkpoint.step);
  for (let i = 0; i < 3; i++) {
    lab.goToStage(0);
    lab.back();
    await lab.settled();
  }
  assert.deepEqual(from, [0, 191, 191, 191]);
  assert.deepEqual(lab.state.run, await byHand([197]));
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

for (const refused of [{ "net.frozen": ["W9"] }, { "train.l2": 1e9 }]) {
  test(`a run stored before ${Object.keys(refused)} was refused opens as it was`, async () => {
    const { lab } = await opened();
    await updates(lab, 3);
    lab.edit("b1", [0], 0.5);
    const { run: before } = await lab.settled();
    lab.set(refused);
    lab.set({ "train.lr": 0.5 });
    const stored = structuredClone(lab.moment);
    const { lab: reloaded } = await opened({ "net.hidden": [2] });
    reloaded.open(stored);
    const { run, notice } = await reloaded.settled();
    assert.deepEqual(run, before);
    assert.match(notice.text, /A change was refused.*(W9|L2 penalty)/);
  });
}

test("a stored run that is refused for another reason keeps its changes", async () => {
  const { lab, door } = await opened();
  const before = await updates(lab, 2);
  const { history } = lab.moment;
  const changes = [{ step: 2, edit: { name: "b1", index: [0], value: 0.5 } }];
  const spec = withSettings(history.spec, { "net.hidden": [9999] });
  const lengths = new Set();
  door.before = () =>
    lab.state.history.spec === spec && lengths.add(lab.state.history.changes.length);
  lab.open({ history: { ...history, spec, changes }, step: 2, cursor: 0 });
  assert.deepEqual((await lab.settled()).run, before);
  assert.deepEqual([...lengths], [1]);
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

/** Too large to come whole with every picture. */
const LARGE = { "net.hidden": [64, 64], "net.dropout": 0.1, "train.optimizer": "adam" };

/** Resolves once Play is drawn further on than `step`, and than the run that the page holds. */
function isAhead(lab, step = 0) {
  return new Promise((resolve) => {
    const stop = lab.store.watch(
      (state) => state.ahead,
      (ahead) => {
        if (!(ahead?.step > step)) return;
        queueMicrotask(() => stop());
        resolve(ahead);
      },
    );
  });
}

async function playingAhead() {
  const { lab, door } = await opened(LARGE);
  lab.play();
  return { lab, door, ahead: await isAhead(lab) };
}

async function paused(lab) {
  lab.pause();
  return (await lab.settled()).run;
}

test("Play names a large run and draws its rounded weights, and Pause fetches those very ones", async () => {
  const { lab, door } = await playingAhead();
  const carried = [];
  door.before = (_, request) => carried.push("run" in request || "checkpoint" in request);
  const { step, params } = await isAhead(lab, 100);
  const run = await paused(lab);
  assert.deepEqual(run, await byHandFrom(nested(LARGE), [step]));
  assert.deepEqual(new Set(carried), new Set([false]));
  const [drawn, exact] = [flat(params.W2), flat(run.params.W2)];
  assert.ok(largest(drawn.map((value, i) => value - exact[i])) < largest(exact) / 250);
  assert.deepEqual(params.b2, run.params.b2);
});

test("changes made while Play is ahead act from the update on screen, and replay alike", async () => {
  const { lab, ahead: first } = await playingAhead();
  const settings = { "train.lr": 0.003, "net.frozen": ["W1"], "data.points": [[0.5, 0.5, 1]] };
  lab.set(settings);
  const second = await isAhead(lab, first.step);
  lab.edit("W2", [0, 1], 7);
  const third = await isAhead(lab, second.step);
  const played = await paused(lab);
  const expected = await byHandFrom(
    nested(LARGE),
    [first.step, (run) => (run.spec = withSettings(run.spec, settings))],
    [second.step - first.step, ({ params }) => (params.W2 = withValue(params.W2, [0, 1], 7))],
    [third.step - second.step],
  );
  assert.deepEqual(played, expected);
  const { history } = lab.state;
  const checkpoints = history.checkpoints.slice(0, 1);
  lab.open({ history: { ...history, checkpoints }, step: third.step, cursor: 0 });
  assert.deepEqual((await lab.settled()).run, expected);
});

test("a server that is killed in mid-run loses no update and no point of the curves", async (t) => {
  const { lab, door } = await opened(LARGE);
  const [first, second] = [startPython(), startPython()];
  t.after(second.stop);
  door.python = first;
  lab.play();
  const { step } = await isAhead(lab, 30);
  door.before = async () => {
    Object.assign(door, { before() {}, python: second });
    await first.kill();
    throw new CallError("away", "Away.", true);
  };
  const last = await isAhead(lab, step + 200);
  const run = await paused(lab);
  const start = await python.call("start", { spec: nested(LARGE) });
  const whole = await python.call("train", { run: start.run, steps: last.step });
  assert.deepEqual(run, whole.run);
  assert.deepEqual(lab.state.history.curves.train_loss.slice(1), whole.curves.train_loss);
});

test("paused with no server, a run that Play was ahead of can be saved from its last checkpoint", async () => {
  const { lab, door, ahead } = await playingAhead();
  const saved = new Promise((resolve) => {
    door.before = () => {
      door.before = () => {};
      resolve(lab.shown);
      throw new CallError("away", "Away.", true);
    };
  });
  assert.equal((await paused(lab)).step, ahead.step);
  const { run, history } = await saved;
  assert.ok(run.step < ahead.step);
  assert.equal(history.checkpoints.at(-1).step, run.step);
  assert.deepEqual(run, await byHandFrom(nested(LARGE), [run.step]));
});

test("flat out, two requests are in flight, and a change between them acts where it was made", async () => {
  const { lab, door } = await opened();
  let [inFlight, pairs, onPair] = [0, 0, () => {}];
  const call = async (name, request) => {
    if (++inFlight === 2 && request.queue) onPair(++pairs);
    return python.call(name, request).finally(() => inFlight--);
  };
  door.python = { call };
  const pair = (number) => new Promise((resolve) => (onPair = (n) => n >= number && resolve()));
  lab.setSpeed("max");
  lab.play();
  await pair(3);
  const changed = lab.moment.step;
  lab.set({ "train.lr": 0.1 });
  await pair(pairs + 3);
  const run = await paused(lab);
  lab.open({
    history: { ...lab.state.history, checkpoints: lab.state.history.checkpoints.slice(0, 1) },
    step: run.step,
    cursor: 0,
  });
  assert.deepEqual((await lab.settled()).run, run);
  assert.deepEqual(
    lab.state.history.changes.map(({ step }) => step),
    [changed],
  );
  assert.ok(run.step > changed);
});

test("the update that is fetched early for a large network is not used after a change", async () => {
  const wide = { "net.hidden": [160, 160] };
  const { lab, door } = await opened(wide);
  await updates(lab, 1);
  const calls = door.names.length;
  await updates(lab, 1);
  assert.deepEqual(door.names.slice(calls), ["play/step"]);
  lab.set({ "train.lr": 0.01 });
  const expected = await byHandFrom(nested(wide), [2, (run) => (run.spec.train.lr = 0.01)], [3]);
  assert.deepEqual(await updates(lab, 3), expected);
});
