"""Writes tokens as their corpus did: capitals, the shapes of marks, and the gap before each.

Tokens are counted without case or spacing, so both are kept apart, as tables of exceptions. A
table's keys are hashes of the tokens in a context, so it suits any vocabulary, and it holds only
what the shorter contexts before it get wrong.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from foretype.support.arrays import Flags, Floats, Ints, group, run_heads
from foretype.text.case import capitalise, is_opening
from foretype.text.language import Language
from foretype.text.tokenizers.base import GAPS, Tokenizer
from foretype.text.tokenizers.prose import QUOTES, closing_quotes, is_word
from foretype.text.tokenizers.words import plain_marks

Strings = NDArray[np.object_]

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


def compact(ids: Ints) -> tuple[list[int], Ints]:
    """The different ids, and the ids as places in that list."""
    examples, places = group(ids.astype(np.int64))
    return ids.take(examples).tolist(), places


class Exceptions:
    """A value for each of some contexts, which are known by ascending 63-bit hashes."""

    def __init__(self, keys: Ints, values: Ints) -> None:
        self.keys, self.values = keys, values

    @classmethod
    def of(cls, keys: Ints, values: Ints) -> "Exceptions":
        """Where a key is repeated, its first value holds."""
        keys, places = np.unique(keys, return_index=True)
        return cls(keys, values[places].astype(np.int32))

    def get(self, key: int) -> int | None:
        place = self.keys.searchsorted(key)
        found = place < len(self.keys) and self.keys.item(place) == key
        return self.values.item(place) if found else None

    def correct(self, keys: Ints, values: Ints) -> None:
        """Overwrites the values of those keys that have an exception."""
        if len(self.keys):
            likely = _probably_among(keys, self.keys)
            places = self.keys.searchsorted(keys[likely])
            found = self.keys.take(places, mode="clip") == keys[likely]
            values[likely[found]] = self.values[places[found]]


def outvoted(keys: Ints, actual: Ints, expected: Ints, votes: Floats, least: int = 1) -> Ints:
    """A position for each context in which another value gets more votes than the expected one.

    That value needs `least` votes, and it is the `actual` one at the position.
    """
    disputed = _probably_among(keys, keys[actual != expected])
    contexts = group(keys[disputed])[1]
    wrong = actual[disputed] != expected[disputed]
    for_expected = np.bincount(contexts, votes[disputed] * ~wrong)
    places, contexts = disputed[wrong], contexts[wrong]
    rivals, member = group(contexts << 31 | actual[places])
    for_rival = np.bincount(member, votes[places])
    ranked = np.lexsort((-for_rival, contexts[rivals]))
    leading = ranked[run_heads(contexts[rivals[ranked]])]
    wins = (for_rival[leading] > for_expected[contexts[rivals[leading]]]) & (
        for_rival[leading] >= least
    )
    winners: Ints = places[rivals[leading[wins]]]
    return winners


def _probably_among(keys: Ints, wanted: Ints) -> Ints:
    """The places of the wanted keys and of a few others: a bit table spares most searches."""
    mask = (16 << len(wanted).bit_length()) - 1
    present = np.zeros(mask + 1, bool)
    present[wanted & mask] = True
    return present.take(keys & mask).nonzero()[0]


@dataclass
class Speller:
    """With no tables, it writes each token's usual form and spaces it by the tokenizer's rules.

    A value of `forms` is twice a place in `variants`, where 0 means the usual form, plus 1 if it
    was learned from a heading. A value of `gaps` is a place in `GAPS`.
    """

    language: Language
    variants: list[str] = field(default_factory=lambda: [""])
    forms: list[Exceptions] = field(default_factory=list)  # by the number of tokens before
    gaps: list[Exceptions] = field(default_factory=list)  # by a pair of kinds, then as `forms`

    def form(self, before: Sequence[str], token: str) -> str | None:
        """A token's spelling after others in running text, or None if that is its usual form."""
        return self._form(*before[-WIDEST:], token) if token in self._varying else None

    @cached_property
    def _form(self) -> Callable[..., str | None]:
        """Each key of a word asks again after the same tokens."""
        return lru_cache(maxsize=4096)(self._look_up)

    def _look_up(self, *tokens: str) -> str | None:
        for table, key in zip(self.forms[::-1], keys_of(tokens)[::-1], strict=True):
            if (variant := table.get(key)) is not None and not variant & 1:
                return self.variants[variant >> 1] or None
        return None

    def varies(self, token: str) -> bool:
        return token in self._varying

    @cached_property
    def _varying(self) -> frozenset[str]:
        return frozenset(plain_marks(self.language.lower("\n".join(self.variants))).split("\n"))

    def gaps_in(self, contexts: Contexts) -> Ints:
        """The gap before each token, as a place in `GAPS`."""
        gaps = contexts.gaps_by_rule.copy()
        for table, keys in zip(self.gaps, gap_keys(contexts), strict=False):
            table.correct(keys, gaps)
        gaps[contexts.first] = 0
        return gaps

    def spell(
        self, tokenizer: Tokenizer, forms: Sequence[str], ids: Ints, first: Flags
    ) -> tuple[Ints, Strings]:
        """The gap before each token and its spelling. `ids` index the usual `forms`."""
        if tokenizer.folds_case:  # forms are tidy already, so only their case is left to fold
            tokens: Sequence[str] = self.language.lower("\0".join(forms)).split("\0")[: len(forms)]
        else:
            tokens, forms = forms, list(map(tokenizer.shown, forms))
        contexts = Contexts(tokenizer, tokens, ids, first)
        variants = np.zeros(len(ids), np.int32)
        for table, keys in zip(self.forms, contexts.keys, strict=False):
            table.correct(keys, variants)
        spelled: Strings = np.array(forms, object).take(ids)
        variants >>= 1
        unusual = variants.nonzero()[0]
        spelled[unusual] = [self.variants[place] for place in variants[unusual].tolist()]
        if tokenizer.folds_case:
            leading = _first_words(contexts)
            spelled[leading] = [capitalise(form, self.language) for form in spelled[leading]]
        return self.gaps_in(contexts), spelled

    @classmethod
    def union(cls, language: Language, spellers: Sequence["Speller"]) -> "Speller":
        """Where several know a context, the first decides."""
        learned = [speller for speller in spellers if speller.forms]
        united, offsets = cls(language), []
        for speller in learned:
            offsets.append(len(united.variants) - 1)
            united.variants += speller.variants[1:]
        for width in range(WIDEST + 1 if learned else 0):
            forms = [speller.forms[width] for speller in learned]
            united.forms.append(_merged(forms, offsets))
            gaps = [speller.gaps[width] for speller in learned]
            united.gaps.append(_merged(gaps, [0] * len(gaps)))
        return united

    def state(self) -> dict[str, Any]:
        return {
            "variants": np.frombuffer(
                "\0".join(self.variants).encode(errors="surrogatepass"), np.uint8
            ),
            "forms": [(table.keys, table.values) for table in self.forms],
            "gaps": [(table.keys, table.values) for table in self.gaps],
        }

    @classmethod
    def restore(cls, language: Language, state: dict[str, Any]) -> "Speller":
        variants = state["variants"].tobytes().decode(errors="surrogatepass").split("\0")
        forms, gaps = ([Exceptions(*table) for table in state[key]] for key in ("forms", "gaps"))
        return cls(language, variants, forms, gaps)


def gap_keys(contexts: Contexts) -> list[Ints]:
    return [contexts.pairs_of_kinds, *contexts.keys[1:]]


def joined(gaps: Ints, spelled: Strings, lengths: Ints) -> list[str]:
    """The text of each of some sentences that are laid end to end."""
    # Most gaps are spaces, which the join supplies. A NUL, which no token holds, takes one back.
    other = (gaps != GAPS.index(" ")).nonzero()[0]
    marked = np.array(["\0" + gap for gap in GAPS], object).take(gaps[other])
    pieces = spelled.copy()
    pieces[other] = marked + spelled[other]
    listed, edges = pieces.tolist(), pairwise([0, *lengths.cumsum().tolist()])
    return [" ".join(["", *listed[start:end]]).replace(" \0", "") for start, end in edges]


def _first_words(contexts: Contexts) -> Ints:
    """Where each sentence has its first token that is not an opening mark."""
    starts = contexts.first.nonzero()[0]
    others = np.append((~contexts.opens).nonzero()[0], len(contexts.ids))
    places = others[others.searchsorted(starts)]
    inside: Ints = places[places < np.append(starts[1:], len(contexts.ids))]
    return inside


def _merged(tables: Sequence[Exceptions], offsets: Sequence[int]) -> Exceptions:
    values = [
        table.values + 2 * offset * (table.values > 1)
        for table, offset in zip(tables, offsets, strict=True)
    ]
    return Exceptions.of(np.concatenate([table.keys for table in tables]), np.concatenate(values))
