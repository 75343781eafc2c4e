"""The contexts that decide a spelling, as hashes of tokens, so they suit any vocabulary."""

from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from foretype.support.arrays import Flags, Ints
from foretype.text.case import is_opening
from foretype.text.tokenizers.base import GAPS, Tokenizer
from foretype.text.tokenizers.prose import QUOTES, closing_quotes, is_word

WIDEST = 3  # tokens before the one that is spelled
_ODD = 0x9E3779B97F4A7C15
_BITS = (1 << 63) - 1
_WORD, _NUMBER, _CLOSING = 1, 2, 0x5851F42D4C957F2D


def _hash(token: str) -> int:
    return xxh3_64_intdigest(token.encode(errors="surrogatepass"))


def keys_of(tokens: Sequence[str]) -> list[int]:
    """`Contexts.keys`, for the last of a few tokens alone."""
    keys, key = [], 0
    for width in range(WIDEST + 1):
        if width < len(tokens):
            key += _hash(tokens[-1 - width]) * _ODD**width
        keys.append(key & _BITS)
    return keys


class Contexts:
    """Sentences laid end to end: `ids` index `tokens`, and `first` marks each one's first token."""

    def __init__(
        self, tokenizer: Tokenizer, tokens: Sequence[str], ids: Ints, first: Flags
    ) -> None:
        self.ids, self.first = ids, first
        encoded = "\0".join(tokens).encode(errors="surrogatepass").split(b"\0")
        hashes = np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(tokens))
        kinds = np.full(len(tokens), _WORD, np.uint64)
        attaches, joins, quote, opens = np.zeros((4, len(tokens)), bool)
        for at in (~np.fromiter(map(str.isalpha, tokens), bool)).nonzero()[0].tolist():
            token = tokens[at]
            kinds[at] = _NUMBER if token[0].isdigit() else _WORD if is_word(token) else hashes[at]
            attaches[at], joins[at] = tokenizer.spacing(token)
            quote[at], opens[at] = tokenizer.prose and token in QUOTES, is_opening(token)
        self.opens = opens.take(ids)
        hashes, kinds = hashes.take(ids), kinds.take(ids)
        attaches, joins = attaches.take(ids), joins.take(ids)
        # The same mark opens and closes a quotation, but the two are spelled as different tokens.
        quotes = quote.take(ids).nonzero()[0]
        closing = quotes[self._closing(tokens, quotes)]
        joins[quotes], joins[closing], attaches[closing] = True, False, True
        kinds[closing] = hashes[closing] = hashes[closing] ^ np.uint64(_CLOSING)

        self.gaps_by_rule: Ints = ~(attaches | np.roll(joins, 1) | first) * np.int32(
            GAPS.index(tokenizer.separator)
        )
        self.between_words: Flags = (kinds <= _NUMBER) & (np.roll(kinds, 1) <= _NUMBER)
        # Each mark is a kind of its own; all words are one kind, and all numbers another.
        self.pairs_of_kinds = self._after(kinds, kinds)
        self.keys: list[Ints] = [hashes.view(np.int64) & _BITS]  # by the number of tokens before
        for _ in range(WIDEST):
            self.keys.append(self._after(self.keys[-1].view(np.uint64), hashes))

    def _after(self, before: Ints, own: Ints) -> Ints:
        keys = np.roll(before, 1)
        keys[self.first] = 0
        keys *= np.uint64(_ODD)
        keys += own
        keys &= np.uint64(_BITS)
        return keys.view(np.int64)

    def _closing(self, tokens: Sequence[str], quotes: Ints) -> Flags:
        sentences = self.first.nonzero()[0].searchsorted(quotes, "right").tolist()
        marks = [tokens[word] for word in self.ids[quotes].tolist()]
        inner = zip(self.ids[quotes - 1].tolist(), self.first[quotes].tolist(), strict=True)
        before = ["" if first else tokens[word] for word, first in inner]
        return np.fromiter(closing_quotes(zip(sentences, before, marks, strict=True)), bool)


def compact(ids: Ints, size: int) -> tuple[list[int], Ints]:
    """The different ids, and the ids as places in that list."""
    used = np.zeros(size, bool)
    used[ids] = True
    different = used.nonzero()[0]
    places = np.empty(size, np.intp)
    places[different] = np.arange(len(different))
    return different.tolist(), places.take(ids)
