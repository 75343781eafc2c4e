"""Words that one text offers besides the model's, such as the names in a diff."""

import re
from collections.abc import Iterable

from foretype.results import Suggestion

_HALF_TYPED = re.compile(r"\w[\w./-]+\Z")
_LOOKS_LIKE_CODE = re.compile(r"[_/]|\.\w|[a-z][A-Z]")
_LONGEST = 100  # characters
_PLACES = 2  # that they may take from the model's words


class ExtraWords:
    """The earlier a word is listed, the sooner it is offered."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys(words))
        self._by_start: dict[str, list[str]] = {}
        for word in self.words:
            self._by_start.setdefault(word.casefold()[:2], []).append(word)

    def among(self, suggestions: list[Suggestion], before: str, k: int) -> list[Suggestion]:
        """After two letters they join the list: last, unless what is typed looks like code."""
        typed = _HALF_TYPED.search(before, max(len(before) - _LONGEST, 0)) if self.words else None
        if typed is None:
            return suggestions
        prefix, offered = typed[0].casefold(), {typed[0], *(each.text for each in suggestions)}
        extra = [
            Suggestion(word, typed.start(), 0.0, 0)
            for word in self._by_start.get(prefix[:2], [])
            if word.casefold().startswith(prefix) and word not in offered
        ]
        if _LOOKS_LIKE_CODE.search(typed[0]):
            return (extra + suggestions)[:k]
        words = [each for each in suggestions if each.kind != "correction" or not extra]
        return (words[: max(k - min(len(extra), _PLACES), 1)] + extra)[:k]

    def found_in(self, text: str) -> list[str]:
        """In any case, and also as part of a longer name: `cache` is in `cache.clear`."""
        text = text.casefold()
        return [
            word
            for word in self.words
            if (folded := word.casefold()) in text
            and re.search(rf"(?<!\w){re.escape(folded)}(?!\w)", text)
        ]
