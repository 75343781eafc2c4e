"""A bigram grid's figures and captions, for the app and the command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from foretype_tui.display import words

if TYPE_CHECKING:
    from foretype import Table

CAPTIONS = {
    "counts": "C(row column)",
    "probabilities": "P(column | row)",
    "reconstituted": "c* = P(column | row) × C(row)",
}


def cell_text(value: float) -> str:
    """Counts are whole, and other figures have three significant digits or more."""
    if isinstance(value, int) or value >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}" if value >= 0.0001 or not value else f"{value:.1e}"


def unknown_note(table: Table) -> str:
    return f"Read as <unk>: {words(table.unknown)}" if table.unknown else ""
