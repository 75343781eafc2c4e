"""What forgetting a word or a phrase reaches."""

import re
from collections.abc import Callable, Sequence, Set
from functools import lru_cache
from itertools import product

from foretype.errors import require, require_text
from foretype.text.language import fold
from foretype.text.tokenizers import tokenizer_named
from foretype.text.tokenizers.prose import is_word
from foretype.text.word_lists import english_dictionary

_JOINER = r"['’\-‐‑.@_/·&+:]"
_UNSPACED = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"  # Thai to Han
# The first syllables of Korean's particles, honorifics and copula.
_PARTICLE = "[은는이가을를의에께도만과와랑하한로으부까처보조마밖야아여님씨들인일입였예라요든나]"
# Where a word may begin and end inside a token. Compiling these would slow every start.
_INNER_START = (
    rf"^|(?<={_JOINER})|(?<={_UNSPACED})|(?={_UNSPACED})"
    r"|(?<=^[ובלמהשכوبلفك])(?=\w{3})|(?<=^ال)"  # Hebrew and Arabic attach particles in front
)
_INNER_END = (
    rf"$|(?={_JOINER})|(?<={_UNSPACED})|(?={_UNSPACED})"
    # Three syllables are a whole name or a long noun, whatever follows them.
    rf"|(?={_PARTICLE})|(?<=[가-힣]{{3}})|(?<![가-힣])(?=[가-힣])"
)
_ENDINGS = "ll", "re", "ve"  # of contractions, which are no words
_LONGEST_INNER, _SHORTEST_INFLECTED, _LONGEST_ENDING = 40, 4, 3  # characters
_LAST_LETTERS = "aаяйь"  # that an ending replaces, as in `Martę` for `Marta` and `Анну` for `Анна`


class Forgotten:
    """Words and phrases that are known only by their hashes.

    A text that `is_ordinary` is a word in its own right, and no inflection of a forgotten one: a
    forgotten slip such as `nich` must not bar `nicht`. Format 1 could forget `_it_` and keep `it`.
    """

    def __init__(
        self,
        hashes: Set[int],
        hashed: Callable[[str], int],
        is_ordinary: Callable[[str], bool] = lambda text: False,
    ) -> None:
        self.hashes, self._hashed, self._is_ordinary = hashes, hashed, is_ordinary
        self.reaches = lru_cache(maxsize=50_000)(self._reaches)

    def _reaches(self, text: str) -> bool:
        """Whether a token, or two or three with spaces between, is a form of a forgotten one."""
        ordinary = self._is_ordinary(text)
        # Only the last word's endings are tried, since those of three would multiply to thousands.
        *first, last = text.split(" ")
        words = *map(_parts_of, first), _parts_of(last) if ordinary else words_in(last)
        texts = [*map(" ".join, product(*words)), *([] if ordinary else underscored(text))]
        spellings = {folded(each) for each in texts for folded in (fold, fold_any)}
        return not self.hashes.isdisjoint(map(self._hashed, spellings))

    def is_in(self, text: str) -> bool:
        """Whether a text, as it is written, holds a forgotten word or phrase."""
        tokens = _tokens(text)
        runs = (" ".join(tokens[at : at + n]) for at in range(len(tokens)) for n in (1, 2, 3))
        return any(map(self.reaches, runs))


def words_in(token: str) -> set[str]:
    """A token, the words inside it, and those that it may inflect, as `иваном` does `иван`.

    An English word inflects none, so `anna` and `regards` stay when `Ann` and `regard` go.
    """
    words = _parts_of(token)
    for word in words.copy():
        if word.isalpha() and len(word) >= _SHORTEST_INFLECTED and word not in english_dictionary():
            for length in range(1, _LONGEST_ENDING + 1):
                stems = (word[:-length] + last for last in ("", *_LAST_LETTERS))
                words.update(s for s in stems if len(s) >= max(_SHORTEST_INFLECTED, length + 2))
    return words


def _parts_of(token: str) -> set[str]:
    """A token and the words inside it: `okonkwo` in `d'okonkwo`, and `김철수` in `김철수는`."""
    if (token.isascii() and token.isalpha()) or token.endswith("n't"):  # `don't` holds no `Don`
        return {token}
    starts = [found.start() for found in re.finditer(_INNER_START, token)]
    ends = {found.start() for found in re.finditer(_INNER_END, token)}
    inner = {
        token[start:end]
        for start in starts
        for end in ends.intersection(range(start + 1, start + _LONGEST_INNER))
    }
    # A lone letter is an ending or an article, but a syllable of Korean folds to several.
    return {token, *(word for word in inner if len(fold(word)) > 1 and word not in _ENDINGS)}


def fold_any(text: str) -> str:
    """`fold` for every language at once, since the memory can't know if `I` stood for `ı`."""
    return fold(text).replace("ı", "i")


def forgotten_tokens(word: str) -> list[str]:
    """The tokens of a word or a phrase that the user names, less the marks around it."""
    require_text(word)
    tokens = _tokens(word.encode(errors="replace").decode())
    while any(map(is_word, tokens)) and not (is_word(tokens[0]) and is_word(tokens[-1])):
        del tokens[0 if is_word(tokens[-1]) else -1]
    require(tokens, "Give a word to forget.")
    return tokens


def phrase_grams(tokens: Sequence[str]) -> list[tuple[str, ...]]:
    """What the memory can hold of a phrase: itself, or the triples of a longer one."""
    return [tuple(tokens[start : start + 3]) for start in range(max(len(tokens) - 2, 1))]


def hashed_spellings(tokens: Sequence[str]) -> set[str]:
    """The texts whose hashes block a word or a phrase."""
    texts = [" ".join(gram) for gram in (tokens, *phrase_grams(tokens))]
    return {*map(fold, texts), *map(fold_any, texts)}


def underscored(word: str) -> list[str]:
    """A word with marks of emphasis, which in format 1 were part of a forgotten word's hash."""
    return [f"_{word}_", f"_{word}", f"{word}_", f"__{word}__"]


def _tokens(text: str) -> list[str]:
    tokenizer = tokenizer_named("words")
    written = [token.text for sentence in tokenizer.sentences(text) for token in sentence]
    return tokenizer.normalise_all(written)
