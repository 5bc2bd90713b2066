"""One of each layer, for rows of 4 values."""

from nncore import (
    ACTIVATIONS,
    Affine,
    BatchNormalization,
    Dropout,
    LayerNorm,
    MatMul,
    Residual,
    Tanh,
)


def affine(rng, inputs=4, outputs=4):
    return Affine(rng.standard_normal((inputs, outputs)), rng.standard_normal(outputs))


LAYERS = {name: lambda rng, kind=kind: kind() for name, kind in ACTIVATIONS.items()} | {
    "affine": affine,
    "matmul": lambda rng: MatMul(rng.standard_normal((4, 4))),
    "dropout": lambda rng: Dropout(0.3),
    "batch_norm": lambda rng: BatchNormalization(*rng.standard_normal((2, 4))),
    "layer_norm": lambda rng: LayerNorm(*rng.standard_normal((2, 4))),
    "residual": lambda rng: Residual([affine(rng), Residual([Tanh()]), affine(rng)]),
}
