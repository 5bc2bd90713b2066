import numpy as np

x, t = np.array(3.0), np.array(19.0)
w, b, v = np.array(2.0), np.array(1.0), np.array(2.0)

for _ in range(100):
    p = w * x
    s = p + b
    q = v * s
    y = q + s
    loss = (y - t) ** 2

    dy = 2 * (y - t)
    dq = dy
    dv = dq * s
    ds = dq * v
    ds = ds + dy
    db = ds
    dp = ds
    dw = dp * x

    w = w - 0.005 * dw
    b = b - 0.005 * db
    v = v - 0.005 * dv
