"""Words that one text offers besides the model's, such as the names in a diff."""

import re
from collections.abc import Iterable

_HALF_TYPED = re.compile(r"\w[\w./-]+\Z")
_LONGEST = 100  # characters
# A word's probability falls with its place in the list, by Zipf's law: 0.002 for the first.
_SHARE, _OFFSET = 0.02, 10


class GivenWords:
    def __init__(self) -> None:
        self.replace(())

    def replace(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys(words))
        by_start: dict[str, list[tuple[str, float]]] = {}
        for place, word in enumerate(self.words, _OFFSET):
            by_start.setdefault(word.casefold()[:2], []).append((word, _SHARE / place))
        self._by_start = by_start  # whole, since another thread may be reading it

    def completing(self, text: str) -> tuple[str, list[tuple[str, float]]]:
        """The name that is half typed at a text's end, and its completions with probabilities."""
        found = _HALF_TYPED.search(text, max(len(text) - _LONGEST, 0)) if self.words else None
        typed = found[0] if found else ""
        return typed, [
            (word, prob)
            for word, prob in self._by_start.get(typed.casefold()[:2], [])
            if word.casefold().startswith(typed.casefold()) and word != typed
        ]

    def found_in(self, text: str) -> list[str]:
        """Those that a text holds, in any case and also inside a name such as `cache.clear`."""
        text = text.casefold()
        return [
            word
            for word in self.words
            if (folded := word.casefold()) in text
            and re.search(rf"(?<!\w){re.escape(folded)}(?!\w)", text)
        ]
