"""Keeps a guess at the next word in the script that is being written."""

from foretype.memory.vocabulary import OpenVocabulary, ids_of
from foretype.support.arrays import Ints
from foretype.text.language import script_of
from foretype.text.vocabulary import START_ID

_TOKENS = 8
_WORDS = 2  # so that one borrowed name does not change the script


class Scripts:
    """Those of the sentence's last words or, at its start, of the last ones before it."""

    def __init__(self, words: OpenVocabulary, history: Ints) -> None:
        self._words = words
        latest_first = ids_of(history[: -_TOKENS - 1 : -1]).tolist()
        scripts: list[str] = []
        for word in latest_first:
            if word == START_ID and scripts:
                break
            # A lone letter may be a symbol, such as α.
            if len(folded := self._folded(word)) > 1 and folded[0].isalpha():
                scripts.append(script_of(folded[0]))
        self._scripts = set(scripts[:_WORDS])
        # After a mark or an unknown word, a model's pairs say nothing about the script.
        self._pairs_count = any(
            word < words.closed.size and words.token(word).isalpha() for word in latest_first[:1]
        )

    def _folded(self, word: int) -> str:
        return self._words.closed.fold(self._words.token(word))

    def allow(self, word: int, order: int) -> bool:
        """`the` is no guess after a Korean word, unless an n-gram of some `order` has it there."""
        initial = self._folded(word)[:1]
        if not self._scripts or not initial.isalpha() or script_of(initial) in self._scripts:
            return True
        return order > 1 and self._pairs_count
