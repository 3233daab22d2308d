"""The n-queens puzzle, by the fastest method for each job.

Each function takes these keyword arguments:

given, blocked: Squares `(row, column)`, counted from 0, that must have a queen, or must not.
rule: "classic", "toroidal" or "knight".
method: "scan", "flags", "bitmask", "csp", "simd", "join", "formula" or "local".
threads: The default, 0, is one for each core.
time_limit: The seconds after which it raises `ferz.Stopped`.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypedDict, Unpack

from . import _engine, pictures
from .errors import ModelError


class Options(TypedDict, total=False):
    """The keyword arguments that the module describes."""

    given: Iterable[Sequence[int]]
    blocked: Iterable[Sequence[int]]
    rule: str
    method: str | None
    threads: int
    time_limit: float | None


class Board(tuple[int, ...]):
    """The column of each row's queen. A notebook draws it."""

    def _repr_svg_(self) -> str | None:
        return pictures.board(self).svg if len(self) <= 1000 else None


def solve(n: int, *, seed: int | None = None, **options: Unpack[Options]) -> Board | None:
    """One solution, or `None` if there is none. With a `seed` it is a random one."""
    [columns] = _start("solve", n, seed, False, **options)
    return None if columns is None else Board(columns)


def solutions(n: int, *, unique: bool = False, **options: Unpack[Options]) -> Iterator[Board]:
    """Every solution in order, or with `unique`, one of those that are rotations and reflections of each other."""
    return map(Board, _start("list", n, None, unique, **options))


def count(n: int, *, unique: bool = False, **options: Unpack[Options]) -> int:
    """The number of those `solutions`."""
    [number] = _start("count", n, None, unique, **options)
    return int(number)


def _start(job: str, n: int, seed: int | None, unique: bool, **options: Unpack[Options]) -> Iterator[Any]:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"there is no option `{min(unknown)}`; `help(ferz.queens)` lists them")
    if n < 0:
        raise ModelError(f"a board cannot have {n} rows")
    position = (n, options.get("given", ()), options.get("blocked", ()))
    manner = (options.get("rule", "classic"), options.get("method"), seed, unique)
    return _engine.queens(job, position, manner, (options.get("time_limit"), options.get("threads", 0)))
