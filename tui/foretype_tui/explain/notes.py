"""What both the Explain screen and the command say about a probability."""

from collections.abc import Sequence

from foretype.results.explanations import Explanation, Part

_FRACTIONS = {10**7: "one ten-millionth"}


def counted_as(found: Explanation) -> str:
    """The token whose counts the steps show."""
    unknown = found.chain.tokens[found.position - len(found.padded)].unknown
    return "<unk>" if unknown else found.token


def unknown_share(parts: Sequence[Part]) -> str:
    """Why a mixture's p for an unknown word is far below its P(<unk>). Empty for a known word."""
    words = max((part.unknown_words for part in parts), default=1)
    if words == 1:
        return ""
    fraction = _FRACTIONS.get(words, f"1 / {words:,}")
    return f"An unknown word gets {fraction} of P(<unk>), which stands for all such words together."
