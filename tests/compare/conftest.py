import numpy as np
import pytest


@pytest.fixture(scope="session")
def plain_loss():
    """The mean cross-entropy of a two-layer sigmoid network, straight from the formulas."""

    def loss(params, x, t):
        W1, b1, W2, b2 = (np.array(params[name]) for name in ("W1", "b1", "W2", "b2"))
        a = (1 + np.tanh((np.array(x) @ W1 + b1) / 2)) / 2
        s = a @ W2 + b2
        return (np.logaddexp.reduce(s, axis=1) - s[np.arange(len(s)), t]).mean()

    return loss


@pytest.fixture(scope="session")
def inline():
    """Data whose every row a test knows."""
    rng = np.random.default_rng(0)
    x, t = rng.standard_normal((30, 2)).tolist(), rng.integers(3, size=30).tolist()
    return {"name": "inline", "x": x, "t": t, "test_share": 0}
