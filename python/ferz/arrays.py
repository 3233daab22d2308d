"""Numpy arrays of expressions."""

import operator
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from . import _engine
from ._engine import Expr

# What numpy would work out by asking an expression whether it is true.
_SYMBOLIC: dict[Any, Callable[..., Any]] = {
    np.maximum: _engine.max,
    np.minimum: _engine.min,
    np.logical_or: _engine.any,
    np.logical_and: _engine.all,
    np.logical_not: operator.invert,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
}
_REDUCIBLE = (np.maximum, np.minimum, np.logical_or, np.logical_and)


class Array(np.ndarray[Any, np.dtype[np.object_]]):
    """A numpy array of expressions. Comparing it gives an array of conditions, which `Model.add` takes.

    An array of one dimension can be indexed by an expression.
    """

    def implies(self, consequence: Any) -> Any:
        """For each entry, that `consequence` or its own entry of that follows."""
        return elementwise("or_", ~self, consequence)

    def only_if(self, condition: Any) -> Any:
        """For each entry, that it need only be true where `condition` or its own entry of that is."""
        return elementwise("or_", ~condition, self)

    def __getitem__(self, key: Any) -> Any:
        return _engine.element(self, key) if isinstance(key, Expr) else super().__getitem__(key)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **settings: Any) -> Any:
        plain = [np.asarray(operand, object) for operand in inputs]
        if "out" in settings:
            settings["out"] = tuple(map(np.asarray, settings["out"]))
        if method == "reduce" and ufunc in _REDUCIBLE:
            return _wrap(_reduce(_SYMBOLIC[ufunc], plain[0], settings.get("axis", 0), settings.get("keepdims", False)))
        if ufunc in _SYMBOLIC:
            ufunc = np.frompyfunc(_SYMBOLIC[ufunc], ufunc.nin, 1)
        return _wrap(getattr(ufunc, method)(*plain, **settings))

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if function is np.where and len(args) == 3:
            return _wrap(np.frompyfunc(_engine.if_then_else, 3, 1)(*(np.asarray(arg, object) for arg in args)))
        return _wrap(super().__array_function__(function, types, args, kwargs))


class Variables(list[Any]):
    """A list that refuses to be compared with a number, which for a plain list is just false."""

    def __eq__(self, other: object) -> bool:
        return _refuse() if isinstance(other, (int, np.integer, Expr)) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def array(items: Any) -> Array:
    """An `Array` of nested lists, or of any numpy array. `ferz.array(costs)[x]` is the cost at the index `x`."""
    return np.array(items, object).view(Array)


def elementwise(name: str, left: Any, right: Any) -> Any:
    """Applies the function `name` of the module `operator`, with numpy's broadcasting."""
    return _wrap(np.frompyfunc(getattr(operator, name), 2, 1)(np.asarray(left, object), np.asarray(right, object)))


def _refuse() -> NoReturn:
    raise TypeError("a list cannot be compared with a number; write `ferz.array(variables) == 1`")


def _reduce(combine: Callable[..., Any], items: Any, axis: Any, keeps_dimensions: bool) -> Any:
    """One function of all the operands propagates better than a chain of pairs."""
    axes = np.arange(items.ndim) if axis is None else np.atleast_1d(axis)
    moved = np.moveaxis(items, axes.tolist(), range(-len(axes), 0))
    result = np.empty(moved.shape[: items.ndim - len(axes)], object)
    for index in np.ndindex(result.shape):
        result[index] = combine(moved[index])
    return np.expand_dims(result, tuple(axes)) if keeps_dimensions else result


def _wrap(result: Any) -> Any:
    if not isinstance(result, np.ndarray) or result.dtype != object:
        return result
    return result.view(Array) if result.ndim else result[()]
