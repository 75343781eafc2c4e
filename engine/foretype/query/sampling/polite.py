"""Holds sampling to the manners of a model that has them."""

from collections.abc import Iterable, Sequence

from foretype.query.manners.offering import OwnWriting
from foretype.query.manners.rule import CONTEXT_WORDS, Manners
from foretype.text.vocabulary import Vocabulary


class PoliteSampling:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.ask_for([])

    def ask_for(self, texts: Iterable[str]) -> None:
        """A prompt and the words to include count as the user's own writing."""
        self._written = OwnWriting(self._vocabulary, "\0".join(texts))

    def _after(self, ids: Sequence[int]) -> Manners:
        return Manners(
            [self._vocabulary.token(word) for word in ids[-CONTEXT_WORDS:]], self._written
        )

    def refused(self, ids: Sequence[int], words: Iterable[int]) -> list[int]:
        """Those of the words that may not follow the ids."""
        if not self._vocabulary.polite:
            return []
        manners = self._after(ids)
        return [word for word in words if not manners.allows(self._vocabulary.token(word))]

    def allows(self, ids: Sequence[int], forms: Sequence[str]) -> bool:
        """Checks the rest of a sentence, which may have been drawn in bulk or backward."""
        if not self._vocabulary.polite:
            return True
        return self._after(ids).allows_all([form.lower() for form in forms])
