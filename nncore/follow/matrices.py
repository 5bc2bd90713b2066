"""`np.matrix` on the tape: always two axes, and `*` is the matrix product."""

from functools import reduce
from typing import Any

import numpy as np

from ..tape import Recorded, Tape
from ..tape.recording import plain

REDUCTIONS = {np.sum, np.mean, np.max, np.min, np.amax, np.amin, np.std, np.var}


class Matrix(Recorded):
    A = property(lambda self: Recorded(self.tape, self.ids, self.dtype))
    A1 = property(lambda self: self.A.ravel())
    flat = A1
    I = property(np.linalg.inv)  # noqa: E741

    def moved(self, ids: Any) -> Recorded:
        ids = np.asarray(ids)
        if not ids.ndim:
            return Recorded(self.tape, ids, self.dtype)
        return Matrix(self.tape, np.atleast_2d(ids), self.dtype)

    def getA(self) -> Any:
        return self.A

    def getT(self) -> Any:
        return self.T

    def tolist(self) -> Any:
        return self.A.tolist()

    def __getitem__(self, index: Any) -> Recorded:
        return self.moved(self.ids.view(np.matrix)[plain(index)])

    def __setitem__(self, index: Any, value: Any) -> None:
        value = self.tape.recorded(value)
        self.ids.view(np.matrix)[plain(index)] = value.ids if value.size > 1 else value.ids.item()

    def __mul__(self, other: Any) -> Any:
        return self @ as_matrix(self.tape, other) if np.ndim(other) else np.multiply(self, other)

    def __rmul__(self, other: Any) -> Any:
        return as_matrix(self.tape, other) @ self if np.ndim(other) else np.multiply(other, self)

    __imul__ = __mul__

    def __pow__(self, power: Any) -> Any:
        return reduce(np.matmul, [self] * power)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **options: Any) -> Any:
        return self.kept(super().__array_ufunc__(ufunc, method, *map(as_array, args), **options))

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function in REDUCTIONS and (len(args) > 1 or options.get("axis") is not None):
            options |= {"keepdims": True}
        args = tuple(map(as_array, args))
        result = super().__array_function__(function, types, args, options)
        return result if function in (np.ravel, np.outer) else self.kept(result)

    def kept(self, result: Any) -> Any:
        fits = type(result) is Recorded and result.ndim in (1, 2)
        return as_matrix(self.tape, result) if fits else result


def as_array(value: Any) -> Any:
    return value.A if isinstance(value, Matrix) else value


def as_matrix(tape: Tape, value: Any, dtype: Any = None) -> Matrix:
    array = tape.recorded(np.asarray(np.matrix(value)) if isinstance(value, str) else value)
    array = array if dtype is None else array.astype(dtype)
    return Matrix(tape, np.atleast_2d(array.ids), array.dtype)
