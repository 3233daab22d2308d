"""What steers and limits a search."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple, Self, SupportsIndex, TypeAlias, TypedDict

from ._engine import Condition, Expr, Routes
from .errors import ModelError
from .solution import Solution

Integer: TypeAlias = Expr | SupportsIndex
Facts: TypeAlias = Iterable[Condition] | Mapping[Any, Any]


class Branching(NamedTuple):
    """An order of search: which of `vars` to decide next, and which value to try first.

    `var` is "input_order", "first_fail", "anti_first_fail", "smallest", "largest", "max_regret", "occurrence",
    "most_constrained", "dom_wdeg", "impact" or "random". `value` is "min", "max", "median", "middle", "split",
    "reverse_split", "random_split", "first_interval" or "random", or "exclude_min" and its like.
    """

    vars: Iterable[Expr]
    var: str = "first_fail"
    value: str = "min"


@dataclass(frozen=True, eq=False)
class Objective:
    """One of several objectives. Later ones may make it worse by its tolerances."""

    expr: Integer
    _: KW_ONLY
    maximize: bool = False
    tolerance: int = 0
    relative_tolerance: float = 0.0
    time_limit: float | None = None

    @classmethod
    def min(cls, expr: Integer, **settings: Any) -> Self:
        """The less, the better."""
        return cls(expr, **settings)

    @classmethod
    def max(cls, expr: Integer, **settings: Any) -> Self:
        """The more, the better."""
        return cls(expr, maximize=True, **settings)


class Progress(NamedTuple):
    """An event of a search. It prints as a line of the log."""

    text: str
    seconds: float
    objective: int | None
    bound: int | None

    def __str__(self) -> str:
        return self.text


class Options(TypedDict, total=False):
    """The keyword arguments that every search takes. `None` is the default of each.

    time_limit, stall_limit: Stop after so many seconds in all, or without a better solution.
    node_limit, solution_limit: Stop after so many nodes or solutions.
    gap_limit, relative_gap_limit, target: Stop optimising once the best solution is good enough.
    threads: The default is 1, and 0 means one for each core.
    seed: On one thread, the same seed gives the same run.
    assume: Facts that hold in this search alone, such as `[x == 3, ~flag]` or `{x: 3}`.
    warm_start: Facts that the first solution should have, such as `{routes: [[2, 1], [3]]}`, or an earlier solution.
    branch, hint: One or more `Branching`s that the search must follow, or may.
    project: Solutions count as different only if these variables differ.
    shard: `(index, count)` searches one share of the tree, counted from 0.
    learning: Whether to learn from conflicts. By default Ferz decides.
    counting: "auto", "listing", "symmetry", "components" or "both".
    log: `True` prints the progress on standard error. A function is called with each `Progress`.
    """

    time_limit: float | None
    stall_limit: float | None
    node_limit: int | None
    solution_limit: int | None
    gap_limit: int | None
    relative_gap_limit: float | None
    target: int | None
    threads: int | None
    seed: int | None
    assume: Facts | None
    warm_start: Facts | Solution | None
    branch: Branching | Iterable[Branching] | None
    hint: Branching | Iterable[Branching] | None
    project: Iterable[Expr] | None
    shard: tuple[int, int] | None
    learning: bool | None
    counting: Literal["auto", "listing", "symmetry", "components", "both"] | None
    log: bool | Callable[[Progress], object] | None


def facts(given: Facts) -> list[Condition]:
    """The facts of a list, or of a dictionary from variables to values, and from routes to lists of stops."""
    if not isinstance(given, Mapping):
        return flat(given)
    if not all(isinstance(key, (Expr, Routes)) for key in given):
        raise TypeError("the keys of a dictionary of facts must be variables or routes")
    return flat(_arcs(key, value) if isinstance(key, Routes) else key == value for key, value in given.items())


def _arcs(routes: Routes, plan: Iterable[Iterable[int]]) -> Iterator[Condition]:
    for stops in filter(None, map(list, plan)):
        if not all(isinstance(stop, SupportsIndex) and 0 < stop < routes.places for stop in stops):
            raise ModelError(f"a route lists stops from 1 to {routes.places - 1}, without the depot: {stops}")
        yield routes.is_first(stops[0])
        yield from (routes.next(stop) == after for stop, after in zip(stops, [*stops[1:], 0], strict=True))


def flat(items: Any) -> list[Any]:
    """The items of nested lists, arrays and the values of dictionaries, or else the one item."""
    if isinstance(items, Mapping):
        items = items.values()
    if isinstance(items, str) or not isinstance(items, Iterable):
        return [items]
    return [leaf for item in items for leaf in flat(item)]


def native(options: Options, carry_over: Callable[[Solution], list[Condition]]) -> dict[str, Any]:
    """The options in the form that `_engine.Search` reads."""
    given: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    for key, value in given.items():
        if key in ("assume", "warm_start"):
            given[key] = carry_over(value) if isinstance(value, Solution) else facts(value)
        elif key in ("branch", "hint"):
            stages = [value] if isinstance(value, Branching) else list(value)
            if not all(isinstance(stage, Branching) for stage in stages):
                raise TypeError(f"`{key}` takes a `ferz.Branching`; for values to start from, pass `warm_start`")
            given[key] = [(flat(stage.vars), stage.var, stage.value) for stage in stages]
        elif key == "project":
            given[key] = flat(value)
    if log := given.pop("log", None):
        listener = log if callable(log) else lambda progress: print(progress, file=sys.stderr)
        given["on_progress"] = lambda *fields: listener(Progress(*fields))
    return given
