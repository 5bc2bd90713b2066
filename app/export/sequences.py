"""The layers that move along a sequence, which is no formula of whole arrays.

Each is written once, in the words that NumPy and PyTorch share. `{np}` stands for either.
"""

from textwrap import dedent

from nncore import Average, Embedding, Layer, Positions, TimeLSTM, TimeRNN
from nncore.attention import SplitHeads

from .formula import Term, Written

BODIES: dict[type, tuple[str, str]] = {
    Embedding: ("Embedding", "return W[x]"),
    Positions: ("Positions", "return x + P[: x.shape[1]]"),
    Average: ("Average", "return x.mean(1)"),
    TimeRNN: (
        "TimeRnn",
        """
        h, states = {np}.zeros_like(x[:, 0] @ Wx), []
        for t in range(x.shape[1]):
            h = {np}.tanh(x[:, t] @ Wx + h @ Wh + b)
            states.append(h)
        return {np}.stack(states, 1)
        """,
    ),
    TimeLSTM: (
        "TimeLstm",
        """
        H, states = len(Wh), []
        h = c = {np}.zeros_like(x[:, 0] @ Wx[:, :H])
        for t in range(x.shape[1]):
            a = (x[:, t] @ Wx + h @ Wh + b).reshape(-1, 4, H)
            f, i, o = ((1 + {np}.tanh(a[:, gate] / 2)) / 2 for gate in (0, 2, 3))  # sigmoids
            c = f * c + {np}.tanh(a[:, 1]) * i
            h = o * {np}.tanh(c)
            states.append(h)
        return {np}.stack(states, 1)
        """,
    ),
    # It stands for all that lies between attention's two Affine layers.
    SplitHeads: (
        "AttentionOf{layer.heads}",
        """
        N, T, heads = len(x), x.shape[1], {layer.heads}
        Q, K, V = (x.reshape(N, T, 3, heads, -1)[:, :, k].swapaxes(1, 2) for k in range(3))
        s = Q @ K.swapaxes(2, 3) / Q.shape[-1] ** 0.5
        s = {np}.where({np}.tril({np}.ones_like(s)) > 0, s, -{np}.inf)
        e = {np}.exp(s - {np}.amax(s, axis=-1, keepdims=True))
        return (e / e.sum(-1)[..., None] @ V).swapaxes(1, 2).reshape(N, T, -1)
        """,
    ),
}


def written_out(layer: Layer) -> Written | None:
    if type(layer) not in BODIES:
        return None
    name, body = (
        dedent(each).strip().format(layer=layer, np="{np}") for each in BODIES[type(layer)]
    )
    return Written(name, (Term("x"),), body)
