"""Whether a writer spells the British way, under a model that spells the American way."""

from functools import lru_cache
from itertools import product

import numpy as np

from foretype.query.context import Context
from foretype.support.arrays import Ints
from foretype.text.vocabulary import Vocabulary

_LOOK_BACK = 2000  # characters
# Americans write `grey` and `cancelled` too. A spelling tells only if the model has it this much
# less often than the American one.
_TELLING = 0.15
_LEAST_REMEMBERED = 3  # uses; a large memory holds a quoted word or a name
_LETTERS_ONLY = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))


class RegionalSpelling:
    """Judges the texts that one context reads."""

    def __init__(self, context: Context) -> None:
        self._context, self._twins = context, context.vocabulary.twins
        self._judged = lru_cache(maxsize=4)(self._judge)

    def twins_after(self, text: str) -> Ints | None:
        """The pairs of ids whose British spelling is to come first, if there are any.

        The text decides, and where it shows nothing, the memory. A word that was written the
        American way stays so, as `realize` does beside `colour` in Oxford's spelling.
        """
        if not self._twins.size:
            return None
        words = text[-_LOOK_BACK:].encode(errors="replace").translate(_LETTERS_ONLY).split()
        written = _places(self._context.vocabulary).keys() & words
        return self._judged(frozenset(written), self._context.revision)

    def _judge(self, written: frozenset[bytes], revision: int) -> Ints | None:
        context, uses, least = self._context, np.zeros(self._twins.shape), 1
        for word in written:
            uses[_places(context.vocabulary)[word]] = 1
        remembered = context.remembered_uses(self._twins)
        if not (written or remembered.any()):
            return None
        telling = context.unigrams[self._twins[1]] < _TELLING * context.unigrams[self._twins[0]]
        if not (uses @ telling).any():
            uses, least = uses + remembered, _LEAST_REMEMBERED
        american, british = (uses @ telling).tolist()
        return self._twins[:, uses[0] == 0] if british >= max(least, american) else None


@lru_cache(maxsize=2)
def _places(vocabulary: Vocabulary) -> dict[bytes, tuple[int, int]]:
    """Where each word is among the twins. Only in lower case, since `Labour` is a name."""
    tokens = vocabulary.tokens_at(vocabulary.twins.ravel())
    places = product(range(2), range(vocabulary.twins.shape[1]))
    return dict(zip(map(str.encode, tokens), places, strict=True))
