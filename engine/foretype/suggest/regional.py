"""Whether a writer spells the British way, under a model that spells the American way."""

import numpy as np

from foretype.query.context import Context
from foretype.support.arrays import Ints

_LOOK_BACK = 2000  # characters
# Americans write `grey` and `cancelled` too. A spelling tells only if the model has it this much
# less often than the American one.
_TELLING = 0.15
_LEAST_REMEMBERED = 3  # uses; a large memory holds a quoted word or a name
_LETTERS_ONLY = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))


class RegionalSpelling:
    def __init__(self, context: Context) -> None:
        self._context, self._twins = context, context.vocabulary.twins
        american, british = self._twins.tolist()
        self._telling = np.array(
            [
                context.unigram(b) < _TELLING * context.unigram(a)
                for a, b in zip(american, british, strict=True)
            ],
            bool,
        )
        # Only lower case is looked for, since `Labour` and `Centre` are parts of names.
        self._places = {
            context.token(word).encode(): (row, column)
            for row, words in enumerate((american, british))
            for column, word in enumerate(words)
        }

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
        if not (uses @ self._telling).any():
            uses, least = uses + self._context.remembered_uses(self._twins), _LEAST_REMEMBERED
        american, british = (uses @ self._telling).tolist()
        return self._twins[:, uses[0] == 0] if british >= max(least, american) else None
