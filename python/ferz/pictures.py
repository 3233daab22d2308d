"""Pictures of boards, schedules and routes, which a notebook shows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from ._engine import Interval
from .solution import Solution

WIDTH = 720
INK = "#1d2733"


@dataclass(frozen=True)
class Picture:
    """An SVG image."""

    svg: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it to a file, whose name ends in `.svg`."""
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"a picture is an SVG image, so its file must end in .svg: {path}")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


def _picture(title: str, width: float, height: float, parts: Iterable[str]) -> Picture:
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{title}" width="{width:.0f}" '
        f'height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}" font-family="system-ui,sans-serif" '
        f'font-size="12" fill="{INK}"><rect width="100%" height="100%" rx="6" fill="#fcfaf5"/>{"".join(parts)}</svg>'
    )


def _escape(text: object) -> str:
    # XML has no way to write a control character.
    return escape("".join(letter if letter.isprintable() else " " for letter in str(text)))


def _text(x: float, y: float, text: object, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" dy=".35em" text-anchor="{anchor}" {style}>{_escape(text)}</text>'


def _colour(number: int, lightness: int) -> str:
    """The golden angle keeps neighbouring numbers apart."""
    return f"hsl({(210 + 137.5 * number) % 360:.0f},60%,{lightness}%)"


def board(columns: Sequence[int]) -> Picture:
    """A chessboard with a queen in the given column of each row."""
    size = len(columns)
    side = min(40.0, 480 / max(size, 1))
    parts = [
        f'<pattern id="ferz-board-{size}" width="{2 * side}" height="{2 * side}" patternUnits="userSpaceOnUse">'
        f'<path d="M{side} 0h{side}v{side}H0v{side}h{side}z" fill="#d9c7a3"/></pattern>'
        f'<rect width="100%" height="100%" fill="url(#ferz-board-{size})"/>'
    ]
    style = f'font-size="{max(0.8 * side, 3):.1f}"'
    parts += (_text(side * (column + 0.5), side * (row + 0.5), "♛", style=style) for row, column in enumerate(columns))
    return _picture(f"{size} queens", side * size, side * size, parts)


def gantt(solution: Solution, rows: Mapping[Any, Iterable[Interval]]) -> Picture:
    """A schedule, with a row for each entry of `rows`, such as a machine with its tasks.

    Tasks of one name have one colour. Absent ones are left out, and those that overlap lie below each other.
    """
    lanes: list[tuple[str, list[tuple[int, int, str]]]] = []
    for label, tasks in rows.items():
        own: list[list[tuple[int, int, str]]] = [[]]
        for bar in sorted((*times, task.name or "") for task in tasks if (times := solution[task])):
            if (lane := next((lane for lane in own if not lane or lane[-1][1] <= bar[0]), None)) is None:
                own.append(lane := [])
            lane.append(bar)
        lanes += [("" if place else str(label), lane) for place, lane in enumerate(own)]
    bars = [bar for _, lane in lanes for bar in lane]
    first, last = min((bar[0] for bar in bars), default=0), max((bar[1] for bar in bars), default=1)
    left, bottom = min(20 + 7 * max((len(label) for label, _ in lanes), default=0), 240), 10 + 28 * len(lanes)
    scale = (WIDTH - left - 24) / max(last - first, 1)
    colours = {name: _colour(number, 78) for number, name in enumerate(sorted({bar[2] for bar in bars}))}

    parts = []
    for time in sorted({first + (last - first) * step // 6 for step in range(7)}):
        x = left + (time - first) * scale
        parts += [f'<path d="M{x:.1f} 8V{bottom}" stroke="#e0dacb"/>', _text(x, bottom + 12, time)]
    for place, (label, lane) in enumerate(lanes):
        y = 24 + 28 * place
        parts.append(_text(left - 8, y, label, "end"))
        for start, end, name in lane:
            x, width = left + (start - first) * scale, max((end - start) * scale, 1)
            parts.append(
                f'<rect x="{x:.1f}" y="{y - 11}" width="{width:.1f}" height="22" rx="3" fill="{colours[name]}" '
                f'stroke="{INK}" stroke-width=".5"><title>{_escape(name)}: {start} to {end}</title></rect>'
            )
            if width >= 7 * len(name):
                parts.append(_text(x + width / 2, y, name))
    return _picture("A schedule", WIDTH, bottom + 26, parts)


def route_map(routes: Iterable[Sequence[int]], points: Iterable[Sequence[float]]) -> Picture:
    """A map of `solution[routes]`, given `(x, y)` for each place.

    The depot is a square, the way back to it is dashed, and y grows upwards.
    """
    xs, ys = zip(*((float(x), float(y)) for x, y in points), strict=True)
    west, north = min(xs), max(ys)
    scale = 440 / (max(max(xs) - west, north - min(ys)) or 1)
    places = [(24 + (x - west) * scale, 24 + (north - y) * scale) for x, y in zip(xs, ys, strict=True)]
    parts = []
    for number, route in enumerate(routes):
        corners = " ".join("{:.1f},{:.1f}".format(*places[stop]) for stop in route)
        pen, depot = f'fill="none" stroke="{_colour(number, 45)}" stroke-width="2"', "{:.1f},{:.1f}".format(*places[0])
        parts.append(f'<polyline points="{depot} {corners}" {pen}/>')
        parts.append(f'<polyline points="{corners.rpartition(" ")[2]} {depot}" {pen} stroke-dasharray="4"/>')
    parts.append(f'<rect x="{places[0][0] - 6:.1f}" y="{places[0][1] - 6:.1f}" width="12" height="12"/>')
    for stop, (x, y) in enumerate(places[1:], 1):
        parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"/>')
        if len(places) <= 60:
            parts.append(_text(x, y - 11, stop))
    return _picture("Routes", 48 + (max(xs) - west) * scale, 48 + (north - min(ys)) * scale, parts)
