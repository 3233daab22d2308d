"""Solvers for sudokus, nonograms, Star Battle and graph colouring. A `time_limit` is in seconds, for each puzzle."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import starmap
from typing import Literal, NamedTuple, TypeAlias

from . import _engine

Sudoku: TypeAlias = str | Iterable[Iterable[int]]


class Answer(NamedTuple):
    """Whether a puzzle has just one solution, the rows of one, and their number if `count` was asked for.

    The verdict is "unknown", or the number is `None`, if the time has run out.
    """

    verdict: Literal["unique", "multiple", "none", "unknown"]
    rows: list[list[int]] | None
    number: int | None


class Colouring(NamedTuple):
    """Each vertex's colour, how many colours that takes, and how many are proved to be needed."""

    colours: list[int]
    used: int
    lower_bound: int


def sudoku(puzzle: Sudoku, *, count: bool = False, time_limit: float | None = None, threads: int = 1) -> Answer:
    """Solves a sudoku, given as text with `.` or 0 for an empty cell, or as rows of numbers with 0."""
    [answer] = sudokus([puzzle], count=count, time_limit=time_limit, threads=threads)
    return answer


def sudokus(
    puzzles: Iterable[Sudoku], *, count: bool = False, time_limit: float | None = None, threads: int = 1
) -> Iterator[Answer]:
    """Like `sudoku` for each of `puzzles`, and several times as fast."""
    return starmap(Answer, _engine.sudokus(puzzles, (time_limit, threads), count))


def nonogram(
    rows: Iterable[Iterable[int]],
    columns: Iterable[Iterable[int]],
    *,
    count: bool = False,
    time_limit: float | None = None,
    threads: int = 1,
) -> Answer:
    """Solves a nonogram, given the lengths of each line's blocks. A filled cell is 1."""
    [answer] = _engine.nonogram(rows, columns, (time_limit, threads), count)
    return Answer(*answer)


def regions(
    rows: Iterable[Iterable[Hashable]],
    stars: int = 1,
    *,
    count: bool = False,
    time_limit: float | None = None,
    threads: int = 1,
) -> Answer:
    """Solves Star Battle, given a label for each cell's region, as in `["AABB", "CABB", ...]`. A star is 1."""
    [answer] = _engine.regions((map(str, row) for row in rows), stars, (time_limit, threads), count)
    return Answer(*answer)


def colour(
    vertices: int, edges: Iterable[Sequence[int]], *, time_limit: float | None = None, threads: int = 1
) -> Colouring:
    """Colours a graph, whose vertices count from 0, with the fewest colours that it finds before the limit or Ctrl-C."""
    [colouring] = _engine.colour(vertices, edges, (time_limit, threads))
    return Colouring(*colouring)
