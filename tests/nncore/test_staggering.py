"""The layout for a NumPy without BLAS changes where numbers lie, and none of the numbers."""

import numpy as np
import pytest

from backprop_lab.engine.open_run import OpenRun
from backprop_lab.setup.examples import EXAMPLES
from backprop_lab.spec import Spec
from nncore import staggering


def test_only_rows_that_lie_whole_kilobytes_apart_are_moved(monkeypatch):
    monkeypatch.setattr(staggering, "HAS_BLAS", False)
    wide, narrow = np.arange(2560.0).reshape(20, 128), np.ones((20, 100))
    assert staggering.staggered(wide).strides[0] % 1024
    assert np.array_equal(staggering.staggered(wide), wide)
    assert staggering.staggered(narrow) is narrow


@pytest.mark.parametrize("net", [EXAMPLES["mnist-cnn"]["net"], {"hidden": [128]}])
def test_training_agrees_with_the_usual_layout(monkeypatch, net):
    spec = {"data": {"name": "mnist"}, "net": net, "train": {"batch_size": 32, "lr": 0.1}}
    ends = []
    for has_blas in (True, False):
        monkeypatch.setattr(staggering, "HAS_BLAS", has_blas)
        opened = OpenRun(Spec.read(spec))
        opened.trainer.train(2)
        ends.append(opened.network.flat)
    np.testing.assert_allclose(*ends, rtol=0, atol=1e-12)
