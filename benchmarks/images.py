"""The network of ConvNetJS's MNIST demo beside the peers, and `mnist-cnn` in the page."""

from functools import partial
from time import perf_counter

import numpy as np
from playwright.sync_api import Browser, Page

from nncore import OPTIMIZERS, Network, Trainer, load_data
from nncore.arrays import Array, Indices
from nncore.builder import Builder
from nncore.fitter import Listed
from tests.chromium import chromium
from tests.servers import running

from . import live
from .measuring import print_table, seconds, side_by_side
from .peers import RATES, Trial, convnet_running
from .picking import time_picks

# The demo trains on crops of 24×24, with AdaDelta.
SIDE, BATCH, IMAGES = 24, 20, 200
LAYERS: Listed = [
    *({"kind": "conv", "filters": 8, "size": 5, "pad": 2}, {"kind": "relu"}),
    {"kind": "pool", "size": 2},
    *({"kind": "conv", "filters": 16, "size": 5, "pad": 2}, {"kind": "relu"}),
    {"kind": "pool", "size": 3},
    {"kind": "affine", "size": 10},
]
GOALS = {"PyTorch": 1.5, "ConvNetJS": 8}
ADDRESS = "#example=mnist-cnn"
PLAYED_SECONDS = (10, 20)


def cropped_digits() -> tuple[Array, Indices]:
    x, t = load_data("mnist")
    middle = np.s_[(28 - SIDE) // 2 : (28 + SIDE) // 2]
    return x.reshape(-1, 1, 28, 28)[:IMAGES, :, middle, middle].copy(), t[:IMAGES].astype(int)


def ours(x: Array, t: Indices, method: str) -> Trial:
    network = Network(Builder(x.shape[1:], "he").build(LAYERS))
    trainer = Trainer(network, OPTIMIZERS[method](RATES[method]), x, t, batch_size=BATCH)
    return lambda: seconds(lambda: trainer.train(IMAGES // BATCH))


def pytorch(x: Array, t: Indices, method: str) -> Trial:
    """Eager, with batches sliced from tensors instead of a DataLoader."""
    import torch
    from torch import nn

    torch.set_num_threads(1)
    model = nn.Sequential(
        *(nn.Conv2d(1, 8, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(8, 16, 5, padding=2), nn.ReLU(), nn.MaxPool2d(3)),
        *(nn.Flatten(), nn.Linear(16 * (SIDE // 6) ** 2, 10)),
    ).double()
    rule = partial(torch.optim.SGD, fused=True) if method == "sgd" else torch.optim.Adadelta
    optimizer = rule(model.parameters(), lr=RATES[method])
    images, labels = torch.from_numpy(x), torch.from_numpy(t)

    def train() -> None:
        for rows in torch.randperm(IMAGES).split(BATCH):
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(images[rows]), labels[rows]).backward()
            optimizer.step()

    return lambda: seconds(train)


def beside_the_peers(browser: Browser) -> None:
    (x, t), rows = cropped_digits(), []
    for method in ("adadelta", "sgd"):
        setup = {"side": SIDE, "batch": BATCH, "method": method, "t": t.tolist()}
        page = convnet_running(browser, "digits", setup | {"x": x.reshape(IMAGES, -1).tolist()})
        trials = {"ours": ours(x, t, method), "PyTorch": pytorch(x, t, method)}
        took = side_by_side(trials | {"ConvNetJS": partial(page.evaluate, "running()")}, rounds=9)
        page.close()
        ratios = (f"{took[peer] / took['ours']:.2f}×" for peer in GOALS)
        rows.append([OPTIMIZERS[method].__name__, f"{IMAGES / took['ours']:,.0f}", *ratios])
    goals = (f"{peer} (at least {goal}×)" for peer, goal in GOALS.items())
    print_table("ConvNetJS's MNIST network", ["Optimiser", "Our images a second", *goals], rows)


def exact_figures(page: Page) -> tuple[int, float]:
    """After Pause: the updates, and the accuracy on every test digit."""
    page.get_by_role("button", name="Pause", exact=True).click()
    figures: tuple[int, float] = page.evaluate(
        """async () => {
            const { lab } = await import("./static/main.js");
            const { call } = await import("./static/core/call.js");
            while (!lab.state.trace) await new Promise(requestAnimationFrame);
            const { run, metrics } = await call("train", { run: lab.state.run, steps: 0 });
            return [run.step, metrics.test_accuracy];
        }"""
    )
    return figures


def in_the_page(browser: Browser) -> None:
    rows = []
    with running() as server:
        for played in PLAYED_SECONDS:
            page = live.opened_page(browser, server.url + ADDRESS)
            began = perf_counter()
            _, pictures, frames = live.press_play(page).evaluate(live.WATCH, 1000 * played - 1800)
            took, (updates, accuracy) = perf_counter() - began, exact_figures(page)
            page.close()
            rows.append(
                [f"{took:.1f}", f"{updates:,}", f"{accuracy:.1%}", round(pictures), round(frames)]
            )
    headings = [
        "Seconds of Play",
        "Updates",
        "Test accuracy (96% within 20 s)",
        "Pictures a second (at least 10)",
        "Frames a second (at least 55)",
    ]
    print_table("`mnist-cnn` in the page, at `max`", headings, rows)


def picked_cells(browser: Browser) -> None:
    with running() as server:
        time_picks(live.opened_page(browser, server.url + ADDRESS))


def main() -> None:
    with chromium() as browser:
        beside_the_peers(browser)
        in_the_page(browser)
        picked_cells(browser)
