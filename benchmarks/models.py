"""The model that `train` gives by default, beside scikit-learn's on the same splits."""

import json
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier, MLPRegressor

from backprop_lab.cli.fitting import fit_table, specs_for
from backprop_lab.data.dataset import Dataset
from backprop_lab.data.tables.opening import preview_file
from backprop_lab.engine.open_run import OpenRun
from backprop_lab.errors import Refusal

from .generated_tables import generated_tables
from .measuring import print_table

SEEDS = range(5)
MOST_POINTS, MOST_SHARE = 2, 0.1


def peers(data: Dataset, scale: float, seed: int) -> list[tuple[float, float]]:
    """The test figure and loss of the linear model and of the MLP. They learn held-out rows too."""
    parts = [split for split in (data.train, data.held_out) if split]
    x, t = np.concatenate([each.x for each in parts]), np.concatenate([each.t for each in parts])
    test = data.test
    if data.task == "regression":
        models = [LinearRegression(), MLPRegressor(random_state=seed)]
        squares = [np.mean((m.fit(x, t[:, 0]).predict(test.x) - test.t[:, 0]) ** 2) for m in models]
        return [(scale * each**0.5, each / 2) for each in squares]
    models = [LogisticRegression(max_iter=1000), MLPClassifier(random_state=seed)]
    true = test.t.argmax(axis=1)
    return [
        (m.score(test.x, true), log_loss(true, m.predict_proba(test.x), labels=m.classes_))
        for m in (each.fit(x, t.argmax(axis=1)) for each in models)
    ]


def compared(path: Path, target: str | None) -> list[str]:
    report, trials = preview_file(path, target), []
    key = "test_accuracy" if report["task"] == "classification" else "test_error"
    for seed in SEEDS:
        specs = specs_for(report, {"data": {"seed": seed}, "net": {"seed": seed}}, search=True)
        fitted = fit_table(specs, None, lambda *progress: None)
        opened = OpenRun.open(fitted.saved.run)
        scaled = opened.spec.data.scaled_target
        ours, guess = ((dict(f)[key], f["test_loss"]) for f in (fitted.metrics, fitted.guessing))
        trials.append([ours, *peers(opened.data, scaled.scale if scaled else 1, seed), guess])
    figures, (our_loss, *peer_losses, guessed_loss) = np.array(trials, float).mean(axis=0).T
    if key == "test_accuracy":
        behind = 100 * (figures[1:3].max() - figures[0])
        cells, near = (
            [*(f"{x:.1%}" for x in figures), f"{behind:+.1f}"],
            round(behind, 9) <= MOST_POINTS,
        )
    else:
        behind = figures[0] / figures[1:3].min() - 1
        cells, near = [*(f"{x:,.4g}" for x in figures), f"{behind:+.0%}"], behind <= MOST_SHARE
    sound = our_loss <= guessed_loss or min(peer_losses) >= guessed_loss
    verdict = "met" if near and sound else "**missed**"
    return [path.name, f"{report['rows']:,}", *cells, f"{our_loss / guessed_loss:.2f}", verdict]


def rows_for(folder: Path) -> list[list[str]]:
    """A folder's expected.json may give each `file` its `target_index`, counted from 0."""
    listing = folder / "expected.json"
    listed = json.loads(listing.read_bytes()) if listing.exists() else []
    targets = {each["file"]: str(each["target_index"] + 1) for each in listed}
    rows = []
    for path in sorted(set(folder.iterdir()) - {listing}):
        try:
            rows.append(compared(path, targets.get(path.name)))
        except Refusal as refusal:
            print(f"{path.name}: {refusal.message}")
    return rows


def main(folder: Path | None = None) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    with TemporaryDirectory() as generated:
        for name, text in ({} if folder else generated_tables()).items():
            Path(generated, name).write_text(text)
        rows = rows_for(folder or Path(generated))
    headings = ["Table", "Rows", "Ours", "Linear", "MLP", "Guessing", "Behind by"]
    title = "The default model: test accuracy, or RMS error"
    print_table(title, [*headings, "Loss ÷ guessing's", "Goal"], rows)
