"""Making variables and adding constraints."""

import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, TypeAlias

import numpy as np

from . import _engine
from ._engine import BoolVar, Condition, Constraint, Expr, Interval, IntVar, Routes
from .arrays import Array, Variables, array
from .errors import ModelError
from .options import Integer, flat

Values: TypeAlias = SupportsIndex | Iterable[SupportsIndex]
Statement: TypeAlias = Condition | Constraint | bool | Iterable[object]
Matrix: TypeAlias = Iterable[Iterable[SupportsIndex]]


def _domain(low: Any, high: Any) -> Any:
    if isinstance(high, str):
        raise TypeError(f"with a list of values, the name needs its keyword: `name={high!r}`")
    if high is not None:
        return range(low, high + 1)
    if not isinstance(low, Iterable):
        raise TypeError("give both bounds, as in `int_var(0, 9)`, or the values, as in `int_var([2, 3, 5])`")
    if isinstance(low, tuple) and len(low) == 2:
        raise TypeError(f"{low} could be two values or two bounds; write `{list(low)}` or a `range`")
    return low


class Builder:
    """The part of a `Model` that is built."""

    def __init__(self) -> None:
        self._native = _engine.Model()

    def int_var(self, low: Values, high: SupportsIndex | None = None, name: str | None = None) -> IntVar:
        """A variable from `low` to `high`, both included, or with the values of one `range` or list."""
        var: IntVar = self._native.vars(None, _domain(low, high), name)[0]
        return var

    def int_vars(
        self, count: int, low: Values, high: SupportsIndex | None = None, name: str | None = None
    ) -> list[IntVar]:
        """A list of `count` variables like `int_var`."""
        return Variables(self._native.vars(_count(count), _domain(low, high), name))

    def int_array(
        self, shape: int | Sequence[int], low: Values, high: SupportsIndex | None = None, name: str | None = None
    ) -> Array:
        """A numpy array of variables like `int_var`."""
        return self._array(shape, _domain(low, high), name)

    def bool_var(self, name: str | None = None) -> BoolVar:
        """A variable that is true or false."""
        var: BoolVar = self._native.vars(None, None, name)[0]
        return var

    def bool_vars(self, count: int, name: str | None = None) -> list[BoolVar]:
        """A list of `count` Boolean variables."""
        return Variables(self._native.vars(_count(count), None, name))

    def bool_array(self, shape: int | Sequence[int], name: str | None = None) -> Array:
        """A numpy array of Boolean variables."""
        return self._array(shape, None, name)

    def _array(self, shape: int | Sequence[int], values: Any, name: str | None) -> Array:
        sides = [_count(side) for side in flat(shape)]
        if name is None:
            return array(self._native.vars(math.prod(sides), values, None)).reshape(sides).view(Array)
        # Each row has a name of its own, so that a plan still matches when the array has grown.
        values, cells = list(values) if isinstance(values, Iterator) else values, array(np.empty(sides, object))
        for index in np.ndindex(*sides[:-1]):
            cells[index] = self._native.vars(sides[-1], values, name + "".join(f"[{place}]" for place in index))
        return cells

    def add(self, constraint: Statement, name: str | None = None) -> None:
        """Requires a condition or a global constraint, or each in a list, array or generator.

        A `name` lets `conflicting_constraints` blame it. Constraints of one name stand or fall together.
        """
        if name is not None and not isinstance(name, str):
            raise TypeError("the second argument of `add` is a name; put several constraints in a list")
        if isinstance(constraint, (Expr, Constraint)):
            self._native.add(constraint, name, None)
        else:
            for part in flat(constraint):
                self._native.add(part, name, None)

    def add_soft(self, constraint: Statement, weight: Values = 1, name: str | None = None) -> None:
        """Adds wishes, each of which may be broken at the cost of `weight`, or of its own in a list of weights.

        Minimise `penalty` to meet them.
        """
        parts = flat(constraint)
        weights = flat(weight) if isinstance(weight, Iterable) else [weight] * len(parts)
        if isinstance(weight, str) or len(weights) != len(parts):
            raise TypeError("the second argument of `add_soft` is a weight, or one for each wish")
        for part, own in zip(parts, weights, strict=True):
            self._native.add(part, name, own)

    @property
    def penalty(self) -> Expr:
        """The total weight of the soft constraints so far that are broken."""
        return self._native.penalty()

    def define(self, expr: Integer, name: str | None = None) -> IntVar:
        """A variable that equals `expr`. An expression that is used often is cheaper so."""
        return self._native.define(expr, name)

    def reify(self, constraint: Condition | Constraint) -> BoolVar:
        """A variable that is true exactly where `constraint` holds."""
        return self._native.reify(constraint)

    def interval(
        self,
        earliest: SupportsIndex,
        latest: SupportsIndex,
        length: Values,
        name: str | None = None,
        *,
        optional: bool = False,
    ) -> Interval:
        """A task that starts no sooner than `earliest`, and ends no later than `latest`.

        Its `length` is a number, or one of a `range` or list. An `optional` task may be absent.
        """
        if any(isinstance(argument, Expr) for argument in (earliest, latest, length)):
            raise TypeError("`interval` takes numbers; for a task of your own variables, use `interval_of`")
        lengths = _domain(length, None) if isinstance(length, Iterable) else [length]
        return self._native.interval((earliest, latest), lengths, optional, name)

    def interval_of(
        self, start: Integer, length: Integer, presence: Condition | bool = True, name: str | None = None
    ) -> Interval:
        """A task made of your own variables or expressions."""
        return self._native.interval_of(start, length, presence, name)

    def modes(self, task: Interval, lengths: Iterable[SupportsIndex]) -> list[Interval]:
        """An optional task for each of `lengths`, of which exactly one is how `task` is done, if that is present."""
        return self._native.modes(task, lengths)

    def routes(
        self,
        distances: Matrix,
        *,
        vehicles: int = 1,
        vehicle_cost: int = 0,
        capacities: Iterable[tuple[Iterable[SupportsIndex], SupportsIndex]] = (),
        windows: Matrix | None = None,
        service: Values | None = None,
        travel_times: Matrix | None = None,
        penalties: Mapping[int, int] | None = None,
        deliveries: Iterable[tuple[int, int, int]] = (),
        same_route: Iterable[tuple[int, int]] = (),
    ) -> Routes:
        """The routes of up to so many `vehicles` from place 0, the depot, which visit every other place once.

        distances: Going from `a` to `b` costs `distances[a][b]`, and takes as long unless there are `travel_times`.
        capacities: For each kind of load, each place's demand and what a vehicle carries: `[(demands, 40)]`.
        windows, service: For each place, `(earliest, latest)` for the arrival, and how long the stay takes.
            One number is the stay at every stop.
        penalties: The stops that may be skipped, each with the cost of that.
        deliveries: `(pickup, delivery, amount)`, which one vehicle visits in this order.
        same_route: Pairs of stops that one vehicle visits.
        """
        if windows is None and (service is not None or travel_times is not None):
            raise ModelError("`service` and `travel_times` matter only with `windows`")
        if service is not None and windows is not None and not isinstance(service, Iterable):
            windows = list(windows)
            service = [0] + [service] * (len(windows) - 1)
        fleet = {
            "distances": distances,
            "vehicles": vehicles,
            "vehicle_cost": vehicle_cost,
            "capacities": capacities,
            "windows": windows,
            "service": service,
            "travel_times": travel_times,
            "penalties": dict(penalties or {}).items(),
            "deliveries": deliveries,
            "same_route": same_route,
        }
        return self._native.routes(fleet)

    def break_symmetries(
        self,
        vars: Iterable[Any],
        *,
        values: Iterable[SupportsIndex] | None = None,
        rows: Iterable[Any] | None = None,
        columns: Iterable[Any] | None = None,
        maps: Iterable[Mapping[tuple[int, int], tuple[int, int]]] = (),
    ) -> None:
        """Keeps only the first of the solutions that these symmetries of `vars` turn into each other.

        values: These values are interchangeable.
        rows, columns: Each is a list of equally long lists of the variables, which are interchangeable.
        maps: Each takes `(place in vars, value)` to its image. What it lacks stays as it is.
        """
        vars = flat(vars)
        places = {id(var): place for place, var in enumerate(vars)}
        groups = [[flat(line) for line in lines] for lines in (rows, columns) if lines is not None]
        if not all(id(var) in places for var in flat(groups)):
            raise ModelError("`rows` and `columns` may have only variables of `vars`")
        lists = [[[places[id(var)] for var in line] for line in lines] for lines in groups]
        self._native.break_symmetries(vars, [] if values is None else [values], lists, map(dict, maps))

    def copy(self) -> Self:
        """A model with the same variables and constraints, which can be extended apart."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _native=self._native.copy())
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            is_foreign = name.lower().startswith(("new", "add")) or name[:1].isupper()
            advice = "; docs/cp-sat.md has our names for those of CP-SAT" if is_foreign else ""
            raise AttributeError(f"a model has no attribute `{name}`{advice}", name=name, obj=self)

    def display(self, expr: Integer) -> str:
        """An expression or a condition as text, with the names of its variables."""
        return self._native.display(expr)

    def __str__(self) -> str:
        return str(self._native)

    def __repr__(self) -> str:
        return self._native.summary()


def _count(count: Any) -> int:
    if isinstance(count, Iterable):
        raise TypeError("for variables in several dimensions, use `int_array` or `bool_array`")
    if count < 0:
        raise ModelError(f"a number of variables cannot be negative: {count}")
    return operator.index(count)
