"""Training and held-out perplexity against order, drawn in characters on a log scale."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Literal

from foretype_tui.display import number

Role = Literal["axis", "training", "held-out"]
Line = list[tuple[str, Role]]  # pieces of text; the caller chooses a style for each role

_MARKS: dict[Role, str] = {"training": "○", "held-out": "●"}
_BOTH = "◉"


def plot(
    orders: Sequence[int],
    training: Sequence[float],
    held_out: Sequence[float],
    width: int = 60,
    height: int = 10,
) -> list[Line]:
    """`height` rows of curves, then the axis, the orders and a legend. ∞ gets a row of its own."""
    values = [*training, *held_out]
    finite = [math.log(value) for value in values if math.isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    top = int(math.inf in values)
    last = max(height, top + 2) - 1
    step = (high - low) / (last - top) or 1.0

    def row_of(value: float) -> int:
        return 0 if value == math.inf else last - round((math.log(value) - low) / step)

    ticks = {row: math.exp(low + (last - row) * step) for row in range(last, top - 1, -3)}
    ticks |= {0: math.inf} if top else {}
    labels = {row: number(value, int(value < 100)) for row, value in ticks.items()}
    margin = max(len("order"), *map(len, labels.values()))
    room = width - margin - 2
    # An even gap keeps the dots between two marks evenly spaced.
    gap = max((room - 4) // (max(orders) - min(orders) or 1) // 2, 1) * 2
    columns = [2 + (order - min(orders)) * gap for order in orders]
    room = max(columns) + 2

    trails: dict[tuple[int, int], tuple[str, Role]] = {}
    marks: dict[tuple[int, int], tuple[str, Role]] = {}
    for role, series in zip(_MARKS, (training, held_out), strict=True):
        points = [point for point in zip(columns, series, strict=True) if not math.isnan(point[1])]
        for column, value in _between(points):
            trails[row_of(value), column] = ("·", role)
        for column, value in points:
            place = (row_of(value), column)
            marks[place] = (_BOTH if place in marks else _MARKS[role], role)

    cells = trails | marks
    lines = []
    for row in range(last + 1):
        edge = f"{labels.get(row, ''):>{margin}} {'┤' if row in labels else '│'}"
        drawn = [cells.get((row, column), (" ", "axis")) for column in range(room)]
        lines.append(_joined([(edge, "axis"), *drawn]))
    return lines + _foot(dict(zip(columns, orders, strict=True)), margin, room)


def _between(points: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """Every second column of the lines that join finite points, straight on a log scale."""
    return [
        (column, first * (second / first) ** ((column - start) / (end - start)))
        for (start, first), (end, second) in pairwise(points)
        if math.isfinite(first + second)
        for column in range(start + 2, end - 1, 2)
    ]


def _joined(cells: Line) -> Line:
    runs = groupby(cells, key=lambda cell: cell[1])
    return [("".join(text for text, _ in run), role) for role, run in runs]


def _foot(orders_at: dict[int, int], margin: int, room: int) -> list[Line]:
    rule = "".join("┬" if column in orders_at else "─" for column in range(room))
    names = "".join(str(orders_at.get(column, " ")) for column in range(room))
    legend: Line = [(f"{mark} {role}  ", role) for role, mark in reversed(_MARKS.items())]
    return [
        [(f"{'':>{margin}} └{rule}", "axis")],
        [(f"{'order':>{margin}}  {names}", "axis")],
        [(" " * (margin + 2), "axis"), *legend],
    ]
