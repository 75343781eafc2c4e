"""Writes tokens as their corpus did: capitals, the shapes of marks, and the gap before each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foretype.support.arrays import Flags, Ints
from foretype.text.case import capitalise
from foretype.text.language import Language
from foretype.text.spelling.contexts import WIDEST, Contexts, keys_of
from foretype.text.spelling.table import Exceptions
from foretype.text.tokenizers.base import GAPS, Tokenizer
from foretype.text.tokenizers.words import plain_marks

Strings = NDArray[np.object_]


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
        spelled[unusual] = self._variants.take(variants[unusual])
        if tokenizer.folds_case:
            leading = _first_words(contexts)
            spelled[leading] = [capitalise(form, self.language) for form in spelled[leading]]
        return self.gaps_in(contexts), spelled

    @cached_property
    def _variants(self) -> Strings:
        return np.array(self.variants, object)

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
