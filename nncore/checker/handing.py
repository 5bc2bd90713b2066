"""Ways to call a part's `backward`, once its `forward` has run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from .arguments import PREDICTION, role_of, setting
from .parts import positional, required
from .passes import GUESSES, Setup


def ways_back(setup: Setup, outputs: list[Any]) -> Iterator[Setup]:
    """Only a loss has targets, and only a lookup has a second input of whole numbers."""
    last = [name for name, role in setup.roles.items() if role in ("target", "other")][-1:]
    looks_up = any(re.match(r"i|t|\w*(ids|idx)", name) for name in last)
    for handed in meanings(setup, outputs):
        if np.ndim(outputs[0]) == 0 or "dout" not in handed.values():
            roles = setup.roles | dict.fromkeys(last, "target")
            watched = [path for path in setup.watched if path not in last]
            yield replace(setup, handed=handed, roles=roles, watched=watched)
        elif setup.form not in ("one_hot", "binary") and (setup.form != "labels" or looks_up):
            yield replace(setup, handed=handed)


def meanings(setup: Setup, outputs: list[Any]) -> list[dict[str, str]]:
    """What each argument of `backward` may stand for: `dout`, `out`, `cache`, `target`, a
    `setting`, one of the inputs, as `input:NAME`, or else one of the `GUESSES`."""
    method = getattr(setup.layer, setup.part.backward or "", None)
    needed, douts = required(method), len(outputs)
    target = next((name for name, role in setup.roles.items() if role == "target"), None)
    takes_targets = any(role_of(name) == "target" for name in needed) and len(needed) > 1
    is_loss = target and takes_targets and not np.ndim(outputs[0])
    is_slope = "back" not in (setup.part.backward or "").lower()
    x, choices = f"input:{setup.x_name}", {}
    for argument in positional(method):
        name, role = argument.name, role_of(argument.name)
        if name not in needed and not re.fullmatch(
            r"d(?!ebug|ecay|rop)\w*|grad\w*|\w*epochs?", name
        ):
            continue
        if name in setup.inputs and name != setup.x_name:
            choices[name] = [f"input:{name}"]
        elif role == "cache":
            choices[name] = ["cache", x, "out"]
        elif name == setup.x_name or re.fullmatch(r"_?([xz]|in|inputs?)", name, re.IGNORECASE):
            choices[name] = [x, "out"] + ["dout"] * (len(needed) == 1 and not is_slope)
        elif role == "target":
            choices[name] = [f"input:{target}"] if target else ["target", "out"]
        elif setting(name) is not None and name not in ("g", "p"):
            choices[name] = ["dout"] * (needed == [name] and np.ndim(outputs[0]) > 0) + ["setting"]
        elif not re.search("^d|grad|err|delta", name) and PREDICTION.fullmatch(name):
            choices[name] = [x, "softmax"] if is_loss else ["out", x] + ["dout"] * (not is_slope)
        elif is_slope and needed == [name] and not re.search("^d|grad|err|delta", name):
            choices[name] = [x, "out", "dout"]
        elif takes_targets:
            choices[name] = [x, "softmax"] if target else ["out"]
        elif douts:
            choices[name], douts = ["dout"], douts - 1
        elif name in needed:
            choices[name] = ["rate"] if name[0] == "_" else [*GUESSES]
    return [dict(zip(choices, each, strict=True)) for each in product(*choices.values())]
