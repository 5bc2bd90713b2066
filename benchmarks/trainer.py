"""nncore's trainer beside the peers, all in float64 on one thread."""

from functools import partial

from tests.chromium import chromium

from . import peers
from .measuring import print_table, side_by_side
from .peers import Work

SIX_OF_EIGHT = Work([2, *[8] * 6, 3], "tanh", 10, 240, 60)
WORKS = [
    Work([2, 4, 3], "sigmoid", 10, 240, 150),
    Work([2, 10, 3], "sigmoid", 30, 300, 300),
    SIX_OF_EIGHT,
    Work([64, 64, 10], "tanh", 32, 1792, 25),
    Work([784, 128, 10], "tanh", 128, 2560, 3),
]
PYTHON_PEERS = {
    "Plain loop": peers.plain,
    "PyTorch": peers.pytorch,
    "scikit-learn": peers.scikit_learn,
}


def main() -> None:
    rows = []
    with chromium() as browser:
        for work in WORKS:
            page = peers.convnet_page(browser, work, "bare")
            trials = {"ours": peers.ours(work)}
            trials |= {name: peer(work) for name, peer in PYTHON_PEERS.items()}
            trials["ConvNetJS"] = partial(page.evaluate, f"running({work.epochs})")
            ours, *others = side_by_side(trials).values()
            ratios = (f"{other / ours:.2f}×" for other in others)
            rows.append([work.name, f"{work.samples / ours:,.0f}", *ratios])
            page.close()
    headings = ["Network", "Our samples a second", *PYTHON_PEERS, "ConvNetJS, bare"]
    print_table("The trainer: how many times as fast as each peer", headings, rows)
