"""What both the Explain screen and the commands say about a probability or a grid."""

from collections.abc import Sequence

import foretype
from foretype.results.explanations import Explanation, Part
from foretype_tui.display import words

CAPTIONS = {
    "counts": "C(row column)",
    "probabilities": "P(column | row)",
    "reconstituted": "c* = P(column | row) × C(row)",
}
_FRACTIONS = {10**7: "one ten-millionth"}


def counted_as(found: Explanation) -> str:
    """The token whose counts the steps show."""
    unknown = found.chain.tokens[found.position - len(found.padded)].unknown
    return "<unk>" if unknown else found.token


def unknown_share(parts: Sequence[Part]) -> str:
    """Why a mixture's p for an unknown word is far below its P(<unk>). Empty for a known word."""
    count = max((part.unknown_words for part in parts), default=1)
    if count == 1:
        return ""
    fraction = _FRACTIONS.get(count, f"1 / {count:,}")
    return f"An unknown word gets {fraction} of P(<unk>), which stands for all such words together."


def cell_text(value: float) -> str:
    """Counts are whole, and other figures have three significant digits or more."""
    if isinstance(value, int) or value >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}" if value >= 0.0001 or not value else f"{value:.1e}"


def unknown_note(table: "foretype.Table") -> str:
    return f"Read as <unk>: {words(table.unknown)}" if table.unknown else ""
