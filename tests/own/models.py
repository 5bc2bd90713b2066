"""Right models with layers, in shapes and styles other than the article's."""

from tests.own.files import LAYERS

CONVOLUTION = """
class Conv:
    def __init__(self, filters):
        self.W, self.b = np.random.randn(filters, 1, 3, 3) / 3, np.zeros(filters)
    def forward(self, x):
        self.windows = np.lib.stride_tricks.sliding_window_view(x, (3, 3), axis=(2, 3))
        return np.einsum("nchwij,fcij->nfhw", self.windows, self.W) + self.b[:, None, None]
    def backward(self, dout):
        self.dW = np.einsum("nchwij,nfhw->fcij", self.windows, dout)
        self.db = dout.sum(axis=(0, 2, 3))
        padded = np.pad(dout, [(0, 0), (0, 0), (2, 2), (2, 2)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(2, 3))
        return np.einsum("nfhwij,fcij->nchw", windows, self.W[..., ::-1, ::-1])
class Flatten:
    def forward(self, x):
        self.shape = x.shape
        return x.reshape(len(x), -1)
    def backward(self, dout):
        return dout.reshape(self.shape)
"""
IMAGES = f"""{CONVOLUTION}
x, t = np.random.rand(60, 1, 6, 6) / 3, np.arange(60) % 2
x[t == 0, 0, 2], x[t == 1, 0, :, 2] = 1, 1
model = [Conv(2), Softsign(), Flatten(), Affine(np.random.randn(32, 2) / 6, np.zeros(2))]
"""
WORDS = f"""{CONVOLUTION}
class Embedding:
    def __init__(self, W):
        self.params, self.grads = [W], [np.zeros_like(W)]
    def forward(self, ids):
        self.ids = ids
        return self.params[0][ids]
    def backward(self, dout):
        self.grads[0][...] = 0
        np.add.at(self.grads[0], self.ids, dout)
x = np.random.randint(0, 6, (60, 2))
t = x[:, 0] % 2
model = [Embedding(np.random.randn(6, 3)), Flatten(), Affine(np.random.randn(6, 2), np.zeros(2))]
"""
POINTS = """
x = np.random.randn(60, 2)
t = (x[:, 0] > 0) * 1
def dense(n, m):
    return Affine(np.random.randn(n, m) / 2, np.zeros(m))
"""
NESTED = f"""{POINTS}
class Row:
    def __init__(self, *layers):
        self.layers = layers
    def forward(self, x):
        for layer in self.layers:
            x = layer.forward(x)
        return x
    def backward(self, dout):
        for layer in self.layers[::-1]:
            dout = layer.backward(dout)
        return dout
class Shortcut(Row):
    def forward(self, x):
        return x + super().forward(x)
    def backward(self, dout):
        return dout + super().backward(dout)
block = Shortcut(dense(4, 6), Softsign(), dense(6, 4))
model = Row(Row(dense(2, 4), Softsign()), block, dense(4, 2))
"""
TIED = f"""{POINTS}
first, t = dense(2, 4), (x[:, 1] > x[:, 0]) * 1
model = [first, Softsign(), Affine(first.params[0].T, np.zeros(2))]
"""
NORMALISED = f"""{POINTS}
class Norm:
    def forward(self, x):
        self.std = np.sqrt(x.var(0) + 1e-6)
        self.n = (x - x.mean(0)) / self.std
        return self.n
    def backward(self, d):
        return (d - d.mean(0) - self.n * (d * self.n).mean(0)) / self.std
model = [dense(2, 4), Norm(), Softsign(), dense(4, 2)]
"""
OTHER_STYLES = f"""{POINTS}
class InDictionaries:
    def __init__(self, n, m):
        self.params, self.grads = {{"w": np.random.randn(n, m), "b": np.zeros(m)}}, {{}}
    def forward(self, x):
        self.x = x
        return x @ self.params["w"] + self.params["b"]
    def backward(self, d):
        self.grads["w"], self.grads["b"] = self.x.T @ d, d.sum(0)
        return d @ self.params["w"].T
class LeftOnSelf:
    def forward(self, inputs):
        self.output = np.tanh(inputs)
    def backward(self, dvalues):
        self.dinputs = dvalues * (1 - self.output**2)
class Updating:
    def __init__(self, n, m):
        self.weights = np.random.randn(n, m)
    def forward_pass(self, x):
        self.x = x
        return x @ self.weights
    def backward_pass(self, d, learning_rate):
        dx = d @ self.weights.T
        self.weights = self.weights - learning_rate * self.x.T @ d
        return dx
model = [InDictionaries(2, 4), LeftOnSelf(), Updating(4, 2)]
"""
MODELS = {
    "images": LAYERS + IMAGES,
    "words": LAYERS + WORDS,
    "nested": LAYERS + NESTED,
    "tied": LAYERS + TIED,
    "normalised": LAYERS + NORMALISED,
    "other_styles": LAYERS + OTHER_STYLES,
}
