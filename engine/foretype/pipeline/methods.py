"""What `smoothing=` can name: a method of `ngram.smoothing`, or a mixture of many models."""

from foretype.errors import require
from foretype.mixture import MIXTURE
from foretype.ngram.smoothing import ALIASES, METHODS

SMOOTHING = (*METHODS, MIXTURE)


def smoothing_name(given: str) -> str:
    """The name in `SMOOTHING` that one of those, or a textbook's, stands for."""
    name = ALIASES.get(given, given)
    require(name in SMOOTHING, f"Unknown smoothing {given!r}. Choose from {', '.join(SMOOTHING)}.")
    return name
