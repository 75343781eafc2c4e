"""What `smoothing=` can name: a method of `ngram.smoothing`, or a mixture of many models."""

from foretype.errors import require
from foretype.mixture import MIXTURE
from foretype.ngram.smoothing import METHODS

SMOOTHING = (*METHODS, MIXTURE)


def check_smoothing(name: str) -> None:
    require(name in SMOOTHING, f"Unknown smoothing {name!r}. Choose from {', '.join(SMOOTHING)}.")
