"""The rule for a model whose tokens are not lower-case words, such as `Hell,` or one letter."""

import re
from collections.abc import Sequence

from foretype.manners.rule import CONTEXT_WORDS, Manners, Written
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.vocabulary import SPECIALS

CONTEXT_TOKENS = 10 * CONTEXT_WORDS  # enough also where a token is a letter
_WORD = re.compile(r"\w+(?:['-]\w+)*|[^\w\s]")
_BEFORE_CLITIC = re.compile(r" (?=n't\b|'(?:s|re|ll|ve|d|m)\b)")  # NLTK cuts "ca n't"


def manners_after(
    tokenizer: Tokenizer, tokens: Sequence[str], written: Written, typed: str = ""
) -> Manners:
    """What may follow these tokens of a sentence, whatever cut them."""
    if tokenizer.name == "words":
        return Manners(list(map(tokenizer.normalise, tokens[-CONTEXT_WORDS:])), written, typed)
    return _Retokenized(tokenizer.separator, tokens[-CONTEXT_TOKENS:], written, typed)


class _Retokenized(Manners):
    """Joins the tokens into text, and judges the words of that."""

    def __init__(
        self, separator: str, tokens: Sequence[str], written: Written, typed: str = ""
    ) -> None:
        self._separator, self._tokens, self._typed = separator, tokens, typed
        super().__init__(self._words(tokens), written, typed)

    def _words(self, tokens: Sequence[str]) -> list[str]:
        text = self._separator.join(token for token in tokens if token not in SPECIALS)
        return _WORD.findall(_BEFORE_CLITIC.sub("", text.lower().replace("’", "'")))

    def after(self, words: Sequence[str]) -> Manners:
        return _Retokenized(self._separator, [*self._tokens, *words], self._written)

    def allows(self, word: str) -> bool:
        # A letter is no word yet: `hell` must be able to grow into `hello`.
        return not self._separator or self.allows_all([word])

    def allows_all(self, words: Sequence[str]) -> bool:
        before, whole = self._words(self._tokens), self._words([*self._tokens, *words])
        # The first of the new tokens may have lengthened the last word.
        kept = len(before) - (whole[: len(before)] != before)
        manners, new = Manners(whole[:kept], self._written, self._typed), whole[kept:]
        return not new or (manners.allows(new[0]) and manners.after(new[:1]).allows_all(new[1:]))
