"""The PyTorch export. `make test-pytorch` runs it, since PyTorch is too large for `make test`."""

import numpy as np
import pytest
import torch

from backprop_lab.export.scripts import TORCH_MODULES
from nncore import ACTIVATIONS
from tests.files.cases import MAKERS, case, export, imported


@pytest.mark.parametrize("name", MAKERS)
def test_pytorch_gives_the_labs_predictions_on_raw_rows(name, tmp_path):
    run, rows, expected = case(name)
    predict = imported(export(run, "pytorch"), tmp_path)["predict"]
    np.testing.assert_allclose(predict(rows), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("name", ACTIVATIONS)
@pytest.mark.parametrize("built_in", [True, False])
def test_an_activation_is_the_labs_far_from_zero_as_a_module_or_a_formula(
    name, built_in, tmp_path, monkeypatch
):
    if not built_in:
        monkeypatch.delitem(TORCH_MODULES, ACTIVATIONS[name].__name__, raising=False)
    activation = imported(export(case(name).run, "pytorch"), tmp_path)["model"][1]
    x = np.linspace(-60, 60, 1201)
    expected = ACTIVATIONS[name]().forward(x)
    np.testing.assert_allclose(activation(torch.tensor(x)).numpy(), expected, rtol=0, atol=1e-11)


@pytest.mark.parametrize("name", ["listed layers", "windows 0"])
def test_layers_with_arrays_can_be_written_from_their_formulas(name, tmp_path, monkeypatch):
    for kind in ("Affine", "BatchNormalization", "LayerNorm", "Flatten"):
        monkeypatch.delitem(TORCH_MODULES, kind)
    run, rows, expected = case(name)
    predict = imported(export(run, "pytorch"), tmp_path)["predict"]
    np.testing.assert_allclose(predict(rows), expected, rtol=0, atol=1e-9)


def test_the_model_can_be_trained_further(tmp_path):
    run, rows, _ = case("tanh")
    model = imported(export(run, "pytorch"), tmp_path)["model"]
    x, t = torch.tensor(rows, dtype=torch.float64), torch.zeros(len(rows), dtype=torch.long)
    before = torch.nn.functional.cross_entropy(model(x), t)
    before.backward()
    torch.optim.SGD(model.parameters(), lr=0.01).step()
    assert torch.nn.functional.cross_entropy(model(x), t) < before
