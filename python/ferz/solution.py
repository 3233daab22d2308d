"""What searches return."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, overload

import numpy as np

from . import _engine
from ._engine import Condition, Expr, Interval, IntVar, Routes


class Solution:
    """A value for every variable of a model. `solution[x]` reads one."""

    __slots__ = ("_native",)

    def __init__(self, native: _engine.Solution) -> None:
        self._native = native

    @overload
    def __getitem__(self, key: Condition) -> bool: ...
    @overload
    def __getitem__(self, key: IntVar) -> int: ...
    @overload
    def __getitem__(self, key: Interval) -> tuple[int, int] | None: ...
    @overload
    def __getitem__(self, key: Routes) -> list[list[int]]: ...
    @overload
    def __getitem__(self, key: object) -> Any: ...
    def __getitem__(self, key: Any) -> Any:
        """The value of any expression or condition, or of each in a list, tuple, array or dictionary.

        An undefined expression gives `None`. An interval gives `(start, end)`, or `None` if it is absent. Routes give
        a list of stops for each vehicle.
        """
        if isinstance(key, Expr):
            return self._native.value(key)
        if isinstance(key, Interval):
            return self[key.start, key.end] if self[key.presence] else None
        if isinstance(key, Routes):
            return self._native.routes(key)
        if isinstance(key, np.ndarray):
            return np.array(self[key.tolist()])
        if isinstance(key, Mapping):
            return {name: self[item] for name, item in key.items()}
        if isinstance(key, str):
            raise TypeError(f"a solution is read by the variable itself, not by a name such as {key!r}")
        if isinstance(key, Iterable):
            values = [self[item] for item in key]
            return tuple(values) if isinstance(key, tuple) else values
        return self._native.value(key)

    # Python would otherwise iterate by reading the constants 0, 1, 2 and so on for ever.
    __iter__ = None

    @property
    def violations(self) -> list[tuple[str, int]]:
        """The name and the cost of each soft constraint that is broken."""
        return self._native.violations()

    def __repr__(self) -> str:
        return str(self._native).rstrip()


class Plan(Solution):
    """A solution that comes of optimising.

    objectives, bounds: For each objective, its value here, and one that no solution can beat.
    is_optimal: Whether it is proved to be the best.
    limit: The limit that has stopped the search, if one has. It is "cancelled" after Ctrl-C.
    """

    __slots__ = ("bounds", "is_optimal", "limit", "objectives")

    def __init__(
        self, native: _engine.Solution, objectives: list[int], bounds: list[int], is_optimal: bool, limit: str | None
    ) -> None:
        super().__init__(native)
        self.objectives, self.bounds, self.is_optimal, self.limit = objectives, bounds, is_optimal, limit

    @property
    def objective(self) -> int:
        """The value of the first objective."""
        return self.objectives[0]

    @property
    def bound(self) -> int:
        """No solution is better than this in the first objective."""
        return self.bounds[0]

    def __repr__(self) -> str:
        verdict = "optimal" if self.is_optimal else f"bound {', '.join(map(str, self.bounds))}"
        return f"objective {', '.join(map(str, self.objectives))} ({verdict})\n{super().__repr__()}"


class Explanation(NamedTuple):
    """Constraints, by their names, and assumptions, that together rule something out. None of them can be spared."""

    constraints: list[str]
    assumptions: list[Condition]


class Statistics(NamedTuple):
    """The effort of a search, over all its threads."""

    nodes: int
    failures: int
    solutions: int
    restarts: int
    learned_clauses: int
    propagations: int
    peak_depth: int
    seconds: float
