"""Numpy arrays of expressions."""

import operator
from typing import Any

import numpy as np


class Array(np.ndarray[Any, np.dtype[np.object_]]):
    """A numpy array of expressions. Comparing it gives an array of conditions, which `Model.add` takes."""

    def __eq__(self, other: Any) -> Any:
        return elementwise("eq", self, other)

    def __ne__(self, other: Any) -> Any:
        return elementwise("ne", self, other)

    def __lt__(self, other: Any) -> Any:
        return elementwise("lt", self, other)

    def __le__(self, other: Any) -> Any:
        return elementwise("le", self, other)

    def __gt__(self, other: Any) -> Any:
        return elementwise("gt", self, other)

    def __ge__(self, other: Any) -> Any:
        return elementwise("ge", self, other)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # The sum of a whole array is an expression, not an array without a dimension.
        return array[()] if array.ndim == 0 else array.view(Array)


def elementwise(name: str, left: Any, right: Any) -> Any:
    """Applies the function `name` of the module `operator`, with numpy's broadcasting."""
    result = np.frompyfunc(getattr(operator, name), 2, 1)(np.asarray(left, object), np.asarray(right, object))
    return result.view(Array) if isinstance(result, np.ndarray) else result
