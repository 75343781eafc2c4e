"""Applies the rule to a model's words, at the end of a text."""

import re
from collections.abc import Sequence
from functools import cached_property

from foretype.manners.retokenized import CONTEXT_TOKENS, manners_after
from foretype.manners.rule import Manners, Written
from foretype.text.cursor import Cursor
from foretype.text.vocabulary import Vocabulary

_SEARCHED_FOR_PHRASES = 20_000  # characters; hundreds of phrases may be sought for one key


class OwnWriting:
    """What counts as written by the user: a text, a memory, and a corpus blended in."""

    def __init__(
        self, vocabulary: Vocabulary, text: str, remembered: Written | None = None
    ) -> None:
        self._vocabulary, self._text, self._remembered = vocabulary, text, remembered

    @cached_property
    def _folded(self) -> str:
        return self._vocabulary.tokenizer.language.lower(self._text).replace("’", "'")

    def __call__(self, words: Sequence[str]) -> bool:
        if len(words) == 1 and self._vocabulary.is_from_own_corpus(words[0]):
            return True
        return self._in_text(words) or bool(self._remembered and self._remembered(words))

    def _in_text(self, words: Sequence[str]) -> bool:
        text = self._folded if len(words) == 1 else self._folded[-_SEARCHED_FOR_PHRASES:]
        if not all(word in text for word in reversed(words)):
            return False
        phrase = r"\s*".join(map(re.escape, words))
        starts = (found.start() for found in re.finditer(rf"{phrase}(?!\w)", text))
        return any(not text[start - 1 : start].isalnum() for start in starts)


def manners_at(
    vocabulary: Vocabulary, text: str, cursor: Cursor, remembered: Written | None = None
) -> Manners | None:
    """None for a model of the user's own choosing, which is not censored."""
    if not vocabulary.polite:
        return None
    before = [token.text for token in cursor.tokens[-CONTEXT_TOKENS:]]
    written = OwnWriting(vocabulary, text[: cursor.start], remembered)
    return manners_after(vocabulary.tokenizer, before, written, cursor.prefix)
