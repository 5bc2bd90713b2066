"""The same training, done by each peer. Each gives a function that trains for one trial."""

import json
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Page

from nncore import LOSSES, OPTIMIZERS, Network, Trainer, dense_layers, load_data
from nncore.arrays import Array

from .measuring import seconds
from .plain_loop import Method, PlainLoop

RATES = {"sgd": 0.03, "adadelta": 1.0}
OTHER_RATE = 0.001
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Work:
    sizes: list[int]
    activation: str
    batch: int
    rows: int
    epochs: int
    method: Method = field(default_factory=Method)

    @property
    def name(self) -> str:
        usual = vars(Method())
        unusual = [
            value if isinstance(value, str) else f"{key} {value:g}"
            for key, value in vars(self.method).items()
            if value != usual[key]
        ]
        sizes = "-".join(map(str, self.sizes))
        return ", ".join([sizes, self.activation, f"batch {self.batch}", *unusual])

    @property
    def rate(self) -> float:
        return RATES.get(self.method.optimizer, OTHER_RATE)

    @property
    def samples(self) -> int:
        return self.rows * self.epochs

    def data(self) -> tuple[Array, Array]:
        """Inputs, and one-hot targets."""
        rng, classes = np.random.default_rng(0), np.eye(self.sizes[-1])
        if (self.sizes[0], self.sizes[-1]) == (2, 3):
            x, labels = load_data("spiral", self.rows)
            return x, classes[labels.astype(int)]
        return rng.random((self.rows, self.sizes[0])), rng.choice(classes, self.rows)


Trial = Callable[[], float]


def ours(work: Work) -> Trial:
    method = work.method
    layers = dense_layers(work.sizes, work.activation, "xavier", method.dropout)
    network, optimizer = (
        Network(layers, LOSSES[method.loss]()),
        OPTIMIZERS[method.optimizer](work.rate),
    )
    x, t = work.data()
    trainer = Trainer(network, optimizer, x, t, batch_size=work.batch, l1=method.l1, l2=method.l2)
    return lambda: seconds(lambda: trainer.train(work.samples // work.batch))


def plain(work: Work) -> Trial:
    loop = PlainLoop(work.sizes, work.activation, *work.data(), work.batch, work.rate, work.method)
    return lambda: seconds(lambda: loop.train(work.samples // work.batch))


def pytorch(work: Work) -> Trial:
    """Eager, with the fused optimiser, and batches sliced from tensors instead of a DataLoader."""
    import torch

    torch.set_num_threads(1)
    squash = {"sigmoid": torch.nn.Sigmoid, "tanh": torch.nn.Tanh}[work.activation]
    layers = [each for pair in pairwise(work.sizes) for each in (torch.nn.Linear(*pair), squash())]
    model = torch.nn.Sequential(*layers[:-1]).double()
    rule: Any = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[work.method.optimizer]
    optimizer = rule(model.parameters(), lr=work.rate, fused=True)
    x, t = map(torch.from_numpy, work.data())
    labels = t.argmax(dim=1)

    def train() -> None:
        for _ in range(work.epochs):
            order = torch.randperm(work.rows)
            batches = zip(x[order].split(work.batch), labels[order].split(work.batch), strict=True)
            for inputs, wanted in batches:
                optimizer.zero_grad()
                torch.nn.functional.cross_entropy(model(inputs), wanted).backward()
                optimizer.step()

    return lambda: seconds(train)


def scikit_learn(work: Work) -> Trial:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore", ConvergenceWarning)
    model = MLPClassifier(
        work.sizes[1:-1],
        activation=work.activation.replace("sigmoid", "logistic"),
        solver=work.method.optimizer,
        alpha=0,
        batch_size=work.batch,
        learning_rate_init=work.rate,
        momentum=0,
        nesterovs_momentum=False,
        max_iter=work.epochs,
        n_iter_no_change=work.epochs,
    )
    x, t = work.data()
    return lambda: seconds(lambda: model.fit(x, t.argmax(axis=1)))


def convnet_page(browser: Browser, work: Work, mode: str) -> Page:
    """A page where `running` is what `peer.bare` or `peer.live` gives for this work."""
    x, t = work.data()
    setup = {"sizes": work.sizes, "activation": work.activation, "batch": work.batch}
    return convnet_running(browser, mode, setup | {"x": x.tolist(), "t": t.argmax(axis=1).tolist()})


def convnet_running(browser: Browser, mode: str, setup: dict[str, Any]) -> Page:
    page, text = browser.new_page(), json.dumps(setup)
    page.add_script_tag(path=HERE.parent / "node_modules/convnetjs/build/convnet.js")
    page.add_script_tag(path=HERE / "convnet.js")
    page.evaluate(f"(text) => {{ window.running = peer.{mode}(JSON.parse(text)); }}", text)
    return page
