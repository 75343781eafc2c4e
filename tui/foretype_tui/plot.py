"""Perplexity against order, drawn in box characters on a log scale.

Each curve has a mark of its own, so a plot needs no colour.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

from foretype.pipeline.methods import SMOOTHING

if TYPE_CHECKING:
    from foretype import Row

Role = Literal["axis", "other", "training", "chosen"]
Piece = tuple[str, Role]  # the caller chooses a style for each role
Line = list[Piece]

_LIGHT, _HEAVY = "─│╮╰╯╭", "━┃┓┗┛┏"
_SHARED = "*"
_FOOT = 2  # lines for the axis and the orders


class Curve(NamedTuple):
    name: str
    mark: str
    points: dict[int, float]  # order → perplexity
    role: Role


def method_curves(rows: Sequence[Row], chosen: str) -> list[Curve]:
    """Each method's held-out perplexity."""
    marks: dict[str, str] = {}
    for name in SMOOTHING:  # its first letter that is still free
        marks[name] = next(each for each in name.upper() if each not in marks.values())
    return [
        Curve(
            name,
            marks[name],
            {row.order: row.dev_perplexity for row in own},
            "chosen" if name == chosen else "other",
        )
        for name, own in groupby(rows, key=lambda row: row.smoothing)
    ]


def fit_curves(rows: Sequence[Row], chosen: str) -> list[Curve]:
    """One method's perplexity on training text and on held-out text."""
    own = [row for row in rows if row.smoothing == chosen]
    return [
        Curve("held-out", "●", {row.order: row.dev_perplexity for row in own}, "chosen"),
        Curve("training", "○", {row.order: row.train_perplexity for row in own}, "training"),
    ]


class _Scale:
    """Perplexities as rows. What is too high to draw gets the top row to itself."""

    def __init__(self, curves: Sequence[Curve], height: int) -> None:
        finite = [[each for each in curve.points.values() if each < math.inf] for curve in curves]
        values = [value for own in finite for value in own] or [1.0]
        # A method that soars would press all the others into one row, unless it is the chosen one.
        needed = [
            2 * min(own) if curve.role == "other" else max(own)
            for curve, own in zip(curves, finite, strict=True)
            if own
        ]
        self.low, self.high = min(values), min(max(needed, default=1.0), max(values))
        self.top = int(any(v > self.high for curve in curves for v in curve.points.values()))
        self.last = max(height, self.top + 2) - 1
        self._step = math.log(self.high / self.low) / (self.last - self.top) or 1.0
        self._above = f">{_short(self.high)}" if max(values) > self.high else "∞"

    def row(self, value: float) -> float:
        return 0 if value > self.high else self.last - math.log(value / self.low) / self._step

    def ticks(self) -> dict[int, str]:
        """A label for every other row, from the lowest up."""
        rows = range(self.last, self.top - 1, -2) if self.high > self.low else [self.last]
        labels = {row: _short(self.low * math.exp((self.last - row) * self._step)) for row in rows}
        return labels | {0: self._above} if self.top else labels


def _short(value: float) -> str:
    return f"{value / 1000:.3g}k" if value >= 999.5 else f"{value:.3g}"


def plot(curves: Sequence[Curve], width: int, height: int) -> list[Line]:
    """`height` lines: the curves, the axis, the orders and a legend."""
    legend = _legend(curves, width)
    scale = _Scale(curves, height - _FOOT - len(legend))
    labels, orders = scale.ticks(), list(curves[0].points)
    margin = max(3, *map(len, labels.values()))
    ends: dict[int, Line] = {}
    for curve in curves:
        row = round(scale.row(curve.points[orders[-1]]))
        ends.setdefault(row, []).append((curve.mark, curve.role))
    room = width - margin - 2 - max(map(len, ends.values()))
    gap = max(room // (orders[-1] - orders[0] or 1), 1)
    columns = {order: 1 + (order - orders[0]) * gap for order in orders}
    last_column = columns[orders[-1]]

    strokes: dict[tuple[int, int], Piece] = {}
    marks: dict[tuple[int, int], Piece] = {}
    for curve in sorted(curves, key=lambda curve: curve.role == "chosen"):
        points = [(columns[order], scale.row(value)) for order, value in curve.points.items()]
        for row, column, stroke in _strokes(points, _HEAVY if curve.role == "chosen" else _LIGHT):
            strokes[row, column] = (stroke, curve.role)
        for column, level in points:
            place = (round(level), column)
            marks[place] = (_SHARED if place in marks else curve.mark, curve.role)

    cells, lines = strokes | marks, []
    for row in range(scale.last + 1):
        edge: Piece = (f"{labels.get(row, ''):>{margin}}{'┤' if row in labels else '│'}", "axis")
        drawn = [cells.get((row, column), (" ", "axis")) for column in range(last_column)]
        lines.append([edge, *drawn, *ends.get(row, [])])
    names = {column: str(order) for order, column in columns.items()}
    rule = "".join("┬" if column in names else "─" for column in range(last_column + 1))
    below = "".join(names.get(column, " ") for column in range(last_column + 1))
    foot: list[Line] = [
        [(f"{'':>{margin}}└{rule}", "axis")],
        [(f"{'n':>{margin}} {below}", "axis")],
    ]
    return lines + foot + legend


def _strokes(points: list[tuple[int, float]], pen: str) -> Iterator[tuple[int, int, str]]:
    """The row, column and character of each cell of an unbroken line through the points."""
    level, upright, corners = pen[0], pen[1], list(pen[2:])
    for (start, first), (end, second) in pairwise(points):
        row = round(first)
        for done, column in enumerate(range(start + 1, end), 1):
            after = round(first + (second - first) * done / (end - start - 1))
            leaving, arriving = corners[:2] if after > row else corners[2:]
            for between in range(min(row, after) + 1, max(row, after)):
                yield between, column, upright
            yield row, column, leaving
            yield after, column, level if after == row else arriving
            row = after


def _legend(curves: Sequence[Curve], width: int) -> list[Line]:
    entries: Line = [(f"{curve.mark} {curve.name}", curve.role) for curve in curves]
    entries.append((f"{_SHARED} {'both' if len(curves) == 2 else 'several'}", "axis"))
    lines: list[Line] = [[]]
    for text, role in entries if len(curves) > 1 else entries[:1]:
        if lines[-1] and sum(len(piece) for piece, _ in lines[-1]) + len(text) > width:
            lines.append([])
        lines[-1].append((f"{text}  ", role))
    return lines
