"""Whether a writer spells the British way, under a model that spells the American way."""

from functools import cached_property
from itertools import product

import numpy as np

from foretype.query.context import Context
from foretype.support.arrays import Flags, Ints

_LOOK_BACK = 2000  # characters
# Americans write `grey` and `cancelled` too. A spelling tells only if the model has it this much
# less often than the American one.
_TELLING = 0.15
_LEAST_REMEMBERED = 3  # uses; a large memory holds a quoted word or a name
_LETTERS_ONLY = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))


class RegionalSpelling:
    def __init__(self, context: Context) -> None:
        self._context, self._twins = context, context.vocabulary.twins
        # Only lower case is looked for, since `Labour` and `Centre` are parts of names.
        tokens = context.vocabulary.tokens_at(self._twins.ravel())
        places = product(*map(range, self._twins.shape))
        self._places = dict(zip(map(str.encode, tokens), places, strict=True))

    @cached_property
    def _telling(self) -> Flags:
        """Marks the pairs in which the British spelling tells where the writer is from."""
        unigram = self._context.unigram
        return np.array([unigram(b) < _TELLING * unigram(a) for a, b in self._twins.T.tolist()])

    def twins_after(self, text: str) -> Ints | None:
        """The pairs of ids whose British spelling is to come first, if there are any.

        The text decides, and where it shows nothing, the memory. A word that was written the
        American way stays so, as `realize` does beside `colour` in Oxford's spelling.
        """
        if not self._places:
            return None
        words = text[-_LOOK_BACK:].encode(errors="replace").translate(_LETTERS_ONLY).split()
        uses, least = np.zeros(self._twins.shape), 1
        for word in self._places.keys() & words:
            uses[self._places[word]] = 1
        if not uses.any() or not (uses @ self._telling).any():
            uses, least = uses + self._context.remembered_uses(self._twins), _LEAST_REMEMBERED
        if not uses.any():
            return None
        american, british = (uses @ self._telling).tolist()
        return self._twins[:, uses[0] == 0] if british >= max(least, american) else None
