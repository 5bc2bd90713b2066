// Runs in the page: a seeded burst of things that a user can do, against a slow and patchy server.
async (seed) => {
  const { lab } = await import(new URL("static/main.js", location.href));
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const among = (...choices) => choices[Math.floor(random() * choices.length)];
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

  const { fetch } = window;
  window.fetch = async (...request) => {
    await sleep(among(0, 0, 5, 30));
    if (random() < 0.01) throw new TypeError("Failed to fetch");
    return fetch(...request);
  };
  const intents = [
    () => lab.step(),
    () => lab.back(),
    () => lab.finishUpdate(),
    () => [lab.finishUpdate(), lab.back()],
    () => lab.goToStage(among(0, 3, 99)),
    () => lab.play(),
    () => lab.play(),
    () => lab.pause(),
    () => lab.setSpeed(among("stages", "slow", "normal", "normal")),
    () => lab.travel(among(0, 1, 7, 40, 150)),
    () => lab.undo(),
    () => lab.redo(),
    () => lab.set({ "train.lr": among(0.1, 0.5, 2) }, among(undefined, 1)),
    () => lab.set({ "train.optimizer": among("sgd", "adam", "momentum") }),
    () => lab.set({ "train.batch_size": among(1, 10, 25) }),
    () => lab.set({ "train.l2": among(0, 0, 0.01, 1e6, -1) }),
    () => lab.set({ "net.dropout": among(0, 0.2) }),
    () => lab.set({ "net.frozen": among([], ["W1"], ["W9"]) }),
    () => lab.edit("W1", [1, 0], random()),
    () => lab.store.set({ until: among(null, { kind: "update", value: 20 }) }),
    () => among(startAgain, () => lab.reset(), changeAddress)(),
  ];
  const startAgain = () => lab.set({ "net.hidden": among([], [3], [5, 2], [512, 512]) });
  const changeAddress = () => (location.hash = among("net.hidden=6", "net.seed=3", "net.no=1"));

  for (let i = 0; i < 40; i++) {
    among(...intents)();
    if (random() < 0.7) await sleep(among(0, 10, 60));
  }
  await sleep(0);
  lab.pause();
  window.fetch = fetch;
};
