/** ConvNetJS as a peer, in the page where its library has been loaded. */

/** @typedef {{sizes: number[], activation: string, batch: number, x: number[][], t: number[]}} Work */

const library = Reflect.get(window, "convnetjs");

/** Plain SGD. Each sample's input is built once, outside the timing. @param {Work} work */
function prepare({ sizes, activation, batch, x, t }) {
  const net = new library.Net();
  net.makeLayers([
    { type: "input", out_sx: 1, out_sy: 1, out_depth: sizes[0] },
    ...sizes.slice(1, -1).map((width) => ({ type: "fc", num_neurons: width, activation })),
    { type: "softmax", num_classes: sizes.at(-1) },
  ]);
  const options = { learning_rate: 0.03, momentum: 0, batch_size: batch, l2_decay: 0 };
  const trainer = new library.SGDTrainer(net, options);
  const inputs = x.map((row) => new library.Vol(row));
  const epoch = () => inputs.forEach((input, i) => trainer.train(input, t[i]));
  return { net, epoch };
}

/** Gives a function that trains for so many epochs and says how long it took. @param {Work} work */
function bare(work) {
  const { epoch } = prepare(work);
  return (/** @type {number} */ epochs) => {
    const began = performance.now();
    for (let i = 0; i < epochs; i++) epoch();
    return (performance.now() - began) / 1000;
  };
}

/**
 * The network of its MNIST demo. It gives a function that trains on every image once, and says how
 * long that took.
 * @param {{side: number, batch: number, method: string, x: number[][], t: number[]}} work
 */
function digits({ side, batch, method, x, t }) {
  const net = new library.Net();
  const conv = { type: "conv", sx: 5, stride: 1, pad: 2, activation: "relu" };
  net.makeLayers([
    { type: "input", out_sx: side, out_sy: side, out_depth: 1 },
    { ...conv, filters: 8 },
    { type: "pool", sx: 2, stride: 2 },
    { ...conv, filters: 16 },
    { type: "pool", sx: 3, stride: 3 },
    { type: "softmax", num_classes: 10 },
  ]);
  const trainer = new library.SGDTrainer(net, { method, momentum: 0, batch_size: batch });
  const inputs = x.map((pixels) => {
    const image = new library.Vol(side, side, 1, 0);
    image.w.set(pixels);
    return image;
  });
  return () => {
    const began = performance.now();
    inputs.forEach((input, i) => trainer.train(input, t[i]));
    return (performance.now() - began) / 1000;
  };
}

/**
 * Paced as its 2-D demo is: 20 ticks a second, each with 20 epochs and then 101 × 101 predictions
 * painted under the points. The demo's second canvas is left out, which favours it.
 * @param {Work} work  @returns {{samples: number, pictures: number}} Running totals.
 */
function live(work) {
  const { net, epoch } = prepare(work);
  const canvas = Object.assign(document.createElement("canvas"), { width: 500, height: 500 });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  document.body.append(canvas);
  const [probe, totals] = [new library.Vol([0, 0]), { samples: 0, pictures: 0 }];
  const colours = ["#f99", "#9f9", "#99f"];
  setInterval(() => {
    for (let i = 0; i < 20; i++) epoch();
    for (let k = 0; k < 101 * 101; k++) {
      const [across, down] = [5 * (k % 101), 5 * Math.floor(k / 101)];
      probe.w[0] = across / 250 - 1;
      probe.w[1] = down / 250 - 1;
      net.forward(probe);
      context.fillStyle = colours[net.getPrediction()];
      context.fillRect(across - 3, down - 3, 7, 7);
    }
    context.fillStyle = "#333";
    for (const [x1, x2] of work.x) context.fillRect(250 * x1 + 247, 250 * x2 + 247, 6, 6);
    totals.samples += 20 * work.x.length;
    totals.pictures += 1;
  }, 50);
  return totals;
}

Object.assign(window, { peer: { bare, digits, live } });
