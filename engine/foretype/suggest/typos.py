"""Finds the words that a prefix would match, but for one typo."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from foretype.text.vocabulary import Vocabulary

_LONGEST = 20  # letters of a prefix
# A letter can be wrong or extra in 25 ways, but dropped or swapped in only one.
_MISTAKEN, _ADDED, _DROPPED, _SWAPPED = 2e-4, 4e-4, 4e-3, 2e-2


class PrefixIndex:
    """Lists the prefixes that are one typo away, and finds `Vocabulary.span` for all at once."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._with_initial = lru_cache(maxsize=256)(self._index)
        self._letters_beside = lru_cache(maxsize=256)(vocabulary.tokenizer.language.letters_beside)

    def meant_by(self, typed: str) -> dict[str, float]:
        """What may have been meant, and each typo's chance. The first letter is seldom wrong."""
        if not 0 < len(typed) < _LONGEST:
            return {}
        letters = {*self._letters_beside(typed[0]), *typed} - {"'"}
        cuts = [(typed[:place], typed[place:]) for place in range(1, len(typed))]
        meant = dict.fromkeys(
            [head + new + tail[1:] for head, tail in cuts for new in letters], _MISTAKEN
        )
        meant |= dict.fromkeys([head + tail[1:] for head, tail in cuts], _ADDED)
        meant |= dict.fromkeys(
            [head + new + tail for head, tail in cuts for new in letters], _DROPPED
        )
        meant |= dict.fromkeys(
            [head[:-1] + tail[0] + head[-1] + tail[1:] for head, tail in cuts], _SWAPPED
        )
        for no_correction in (typed, typed[:-1]):
            meant.pop(no_correction, None)
        return meant

    def _index(self, initial: str) -> tuple[int, np.ndarray]:
        span = self._vocabulary.span(initial)
        tokens = self._vocabulary.tokens[span.start : span.stop]
        folded = self._vocabulary.fold("\0".join(tokens)).encode(errors="replace").split(b"\0")
        width = (_LONGEST + 8) * len(initial.encode())
        return span.start, np.array(folded[: len(tokens)], f"S{width}")

    def spans(self, prefixes: Iterable[str]) -> dict[str, range]:
        """The range of ids for each prefix that has any."""
        by_initial: dict[str, list[bytes]] = {}
        for prefix in sorted(prefixes):
            by_initial.setdefault(prefix[0], []).append(prefix.encode())
        found = {}
        for initial, encoded in by_initial.items():
            first, spellings = self._with_initial(initial)
            starts = np.array(encoded, spellings.dtype)
            lows = spellings.searchsorted(starts)
            highs = spellings.searchsorted(np.strings.add(starts, b"\xff").astype(starts.dtype))
            for at in np.flatnonzero(lows < highs).tolist():
                found[encoded[at].decode()] = range(first + lows[at], first + highs[at])
        return found
