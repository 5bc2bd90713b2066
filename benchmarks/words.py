"""The examples on text: their training beside PyTorch's, and how soon they learn."""

from time import perf_counter
from typing import Any

from backprop_lab import training
from backprop_lab.engine.metrics import score
from backprop_lab.engine.open_run import OpenRun
from backprop_lab.engine.pairs import pair_chances, score_of_pairs
from backprop_lab.engine.reports import Views
from backprop_lab.jobs import finish
from backprop_lab.setup.examples import EXAMPLES
from backprop_lab.spec import Spec
from tests.chromium import chromium
from tests.servers import running

from . import live
from .measuring import print_table, seconds, side_by_side
from .peers import Trial

UPDATES, GOAL = 100, 1.5
# The seconds that each example is given, and what it must show by then.
GOALS = {
    "word2vec": (10, "The loss falls by a third"),
    "sort-gpt": (20, "99% sorted, within 2,000 updates"),
    "names-lstm": (30, "0.25 below counting pairs"),
    "names-gpt": (30, "0.25 below counting pairs"),
}


def torch_twin(opened: OpenRun) -> tuple[Any, Any]:
    """The example's network in PyTorch's own modules: those, and a function to the scores."""
    import torch
    from torch import nn

    embedding, second, *rest = opened.spec.net.listed
    tokens, width, (length,) = opened.data.outputs, embedding["size"], opened.data.shape
    embed = nn.Embedding(tokens, width)
    if second["kind"] == "lstm":
        lstm = nn.LSTM(width, second["size"], batch_first=True)
        out = nn.Linear(second["size"], tokens)
        return nn.ModuleList([embed, lstm, out]), lambda x: out(lstm(embed(x))[0])

    heads, size = rest[0]["heads"], rest[0]["size"]
    places, mix = nn.Embedding(length, width), nn.Linear(width, width)
    project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
    feed = nn.Sequential(
        nn.LayerNorm(width), nn.Linear(width, size), nn.ReLU(), nn.Linear(size, width)
    )
    last = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, tokens))

    def scores(x: torch.Tensor) -> Any:
        h = embed(x) + places.weight
        q, k, v = project(h).unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        h = h + mix(attended.transpose(1, 2).flatten(2))
        return last(h + feed(h))

    return nn.ModuleList([embed, places, project, mix, feed, last]), scores


def pytorch(opened: OpenRun) -> Trial:
    """Eager, with fused Adam, and batches sliced from tensors."""
    import torch

    torch.set_num_threads(1)
    (modules, scores), train, data = torch_twin(opened), opened.spec.train, opened.data.train
    params = list(modules.double().parameters())
    optimizer = torch.optim.Adam(params, lr=opened.rate, fused=True)
    x, t = torch.from_numpy(data.x).long(), torch.from_numpy(data.t).long()

    def work() -> None:
        for rows in torch.randint(len(x), (UPDATES, train.batch_size)):
            optimizer.zero_grad()
            s, targets = scores(x[rows]).flatten(0, 1), t[rows].flatten()
            torch.nn.functional.cross_entropy(s, targets, ignore_index=-1).backward()
            torch.nn.utils.clip_grad_norm_(params, train.clip or 1, foreach=True)
            optimizer.step()

    return lambda: seconds(work)


def ours(opened: OpenRun) -> Trial:
    return lambda: seconds(lambda: opened.trainer.train(UPDATES))


def beside_pytorch() -> None:
    rows = []
    for name in ("names-lstm", "names-gpt", "sort-gpt"):
        opened = OpenRun(Spec.read(EXAMPLES[name]))
        took = side_by_side({"ours": ours(opened), "PyTorch": pytorch(opened)})
        ratio = took["PyTorch"] / took["ours"]
        rows.append([f"`{name}`", f"{UPDATES / took['ours']:,.0f}", f"{ratio:.2f}×"])
    headings = ["Example", "Our updates a second", f"PyTorch (at least {GOAL}×)"]
    print_table("Training on text", headings, rows)


def learning() -> None:
    """As the API trains them, with their curves, for a third of the time that is allowed."""
    rows, views = [], Views(sample=True)
    for name, (allowed, goal) in GOALS.items():
        began, steps = perf_counter(), 2000 if name == "sort-gpt" else 1_000_000
        first = finish(training.start(Spec.read(EXAMPLES[name]), views))
        opened = OpenRun.open(
            finish(training.train(first["run"], steps, views, allowed / 3))["run"]
        )
        took, data = perf_counter() - began, opened.data
        loss, accuracy = finish(score(opened, data.test))
        figure = f"{first['metrics']['test_loss']:.2f} to {loss:.2f}"
        if name == "sort-gpt":
            figure = f"{accuracy:.1%} of the tokens"
        elif name != "word2vec":
            pairs, _ = score_of_pairs(pair_chances(data.train, data.outputs), data.test)
            figure = f"{loss:.2f} against {pairs:.2f}"
        rows.append(
            [f"`{name}`", f"{goal}, in {allowed} s", f"{took:.1f}", f"{opened.step:,}", figure]
        )
    print_table("Learning on text", ["Example", "Goal", "Seconds", "Updates", "On test data"], rows)


def in_the_page() -> None:
    rows = []
    with chromium() as browser, running() as server:
        for name in ("names-lstm", "names-gpt"):
            page = live.opened_page(browser, f"{server.url}#example={name}")
            rows.append([f"`{name}`", *map(round, live.watch(live.press_play(page)))])
    headings = ["Example", "Names a second", "Pictures (at least 10)", "Frames (at least 55)"]
    print_table("Text in the page, at `max`", headings, rows)


def main() -> None:
    beside_pytorch()
    learning()
    in_the_page()
