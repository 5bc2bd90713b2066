"""nncore's trainer beside the peers, all in float64 on one thread."""

import os
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from nncore import LOSSES, OPTIMIZERS
from tests.chromium import chromium

from . import peers
from .measuring import print_table, side_by_side
from .peers import Work
from .plain_layers import ACTIVATIONS
from .plain_loop import Method

SIX_OF_EIGHT = Work([2, *[8] * 6, 3], "tanh", 10, 240, 60)
SMALL = [
    Work([2, 4, 3], "sigmoid", 10, 240, 150),
    Work([2, 10, 3], "sigmoid", 30, 300, 300),
    SIX_OF_EIGHT,
]
LARGE = [
    replace(work, method=Method(optimizer))
    for work in (
        Work([64, 64, 10], "tanh", 32, 1792, 25),
        Work([784, 128, 10], "tanh", 128, 2560, 3),
    )
    for optimizer in ("sgd", "adam")
]
PYTHON_PEERS = {
    "Plain loop": peers.plain,
    "PyTorch": peers.pytorch,
    "scikit-learn": peers.scikit_learn,
}
TIMES_THE_PLAIN_LOOP = 2


def drawn(seed: int) -> Iterator[Work]:
    """Small networks that nothing was tuned to: one for each activation, and for each method."""
    rng = random.Random(seed)

    def work(activation: str, method: Method) -> Work:
        hidden = [rng.randint(3, 16) for _ in range(rng.randint(1, 4))]
        sizes, batch = [rng.randint(2, 8), *hidden, rng.randint(2, 5)], rng.randint(1, 32)
        return Work(sizes, activation, batch, 24 * batch, 40, method)

    for activation in ACTIVATIONS:
        yield work(activation, Method())
    methods = [*map(Method, OPTIMIZERS), *(Method(loss=loss) for loss in LOSSES)]
    for method in (*methods, Method(dropout=0.2), Method(l1=1e-4, l2=1e-3)):
        if method != Method():
            yield work(rng.choice(list(ACTIVATIONS)), method)


def against_the_plain_loop(ratio: float) -> list[str]:
    return [
        f"{TIMES_THE_PLAIN_LOOP}× the plain loop",
        "yes" if ratio >= TIMES_THE_PLAIN_LOOP else "NO",
    ]


def beside_every_peer() -> None:
    rows = []
    with chromium() as browser:
        for work in (*SMALL, *LARGE):
            page = peers.convnet_page(browser, work, "bare")
            trials = {"ours": peers.ours(work)}
            trials |= {name: peer(work) for name, peer in PYTHON_PEERS.items()}
            if work.method == Method():  # ConvNetJS 0.3 has no Adam.
                trials["ConvNetJS"] = partial(page.evaluate, f"running({work.epochs})")
            ours, *others = side_by_side(trials).values()
            ratios = [*(f"{other / ours:.2f}×" for other in others), ""][: len(PYTHON_PEERS) + 1]
            ahead = ["ahead of all", "yes" if ours < min(others) else "NO"]
            target = ahead if work in LARGE else against_the_plain_loop(others[0] / ours)
            rows.append([work.name, f"{work.samples / ours:,.0f}", *ratios, *target])
            page.close()
    headings = [
        "Network",
        "Our samples a second",
        *PYTHON_PEERS,
        "ConvNetJS, bare",
        "Target",
        "Met",
    ]
    print_table("The trainer: how many times as fast as each peer", headings, rows)


def on_drawn_networks(seed: int) -> None:
    rows = []
    for work in drawn(seed):
        ours, plain = side_by_side({"ours": peers.ours(work), "plain": peers.plain(work)}).values()
        figures = f"{work.samples / ours:,.0f}", f"{plain / ours:.2f}×"
        rows.append([work.name, *figures, *against_the_plain_loop(plain / ours)])
    headings = ["Network", "Our samples a second", "Plain loop", "Target", "Met"]
    print_table(f"The trainer on networks drawn from BENCH_SEED={seed}", headings, rows)


def main() -> None:
    beside_every_peer()
    on_drawn_networks(int(os.environ.get("BENCH_SEED", "0")))
