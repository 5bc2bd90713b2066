"""The ten digits as strokes of a pen, in a square whose side is 1, with down as the second axis."""

import numpy as np


def arc(x, y, across, down, start, end):
    """Of an ellipse, between angles in degrees that run clockwise from three o'clock."""
    angles = np.radians(np.linspace(start, end, 14))
    return list(zip(x + across * np.cos(angles), y + down * np.sin(angles), strict=True))


DIGITS = [
    [arc(0.5, 0.5, 0.26, 0.4, -90, -450)],
    [[(0.55, 0.1), (0.47, 0.9)]],
    [[*arc(0.48, 0.3, 0.24, 0.2, -170, 30), (0.22, 0.9), (0.82, 0.88)]],
    [arc(0.47, 0.29, 0.24, 0.19, -150, 90) + arc(0.47, 0.69, 0.27, 0.21, -90, 150)],
    [[(0.36, 0.1), (0.2, 0.56), (0.82, 0.54)], [(0.68, 0.14), (0.62, 0.9)]],
    [[(0.78, 0.1), (0.34, 0.12), *arc(0.47, 0.66, 0.27, 0.24, -130, 145)]],
    [arc(0.66, 0.65, 0.4, 0.55, -95, -180) + arc(0.5, 0.7, 0.24, 0.2, 180, -180)],
    [[(0.2, 0.13), (0.78, 0.1), (0.44, 0.9)]],
    [arc(0.52, 0.29, 0.2, 0.19, 90, 450), arc(0.48, 0.69, 0.23, 0.21, -90, 270)],
    [[*arc(0.48, 0.3, 0.23, 0.2, 0, -360), (0.6, 0.9)]],
]


def written(digit, size=1.0, corner=(0.0, 0.0)):
    """Its strokes, shrunk to `size` and moved to `corner`."""
    return [(np.array(stroke) * size + corner).tolist() for stroke in DIGITS[digit]]
