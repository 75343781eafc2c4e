"""Keeps quotes and brackets in pairs, which a model with two words of context can't do itself."""

from collections.abc import Sequence

import numpy as np

from foretype.sampling.drawn import Drawn
from foretype.support.arrays import Flags, Ints
from foretype.text.tokenizers.prose import QUOTES
from foretype.text.vocabulary import Vocabulary

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "«": "»", "“": "”", "「": "」", "``": "''"}
_CLOSER_OF |= {quote: quote for quote in QUOTES}
MARKS = frozenset([*_CLOSER_OF, *_CLOSER_OF.values()])
_STOPS = frozenset(".!?")
_CLOSERS = sorted(set(_CLOSER_OF.values()))


class Pairs:
    """Applies `balanced` to ids. A closing mark that the vocabulary lacks gets an id beyond it."""

    def __init__(self, vocabulary: Vocabulary, before: Sequence[str]) -> None:
        self._vocabulary, self._before = vocabulary, before
        self._open = not MARKS.isdisjoint(before)
        self._ids = {mark: vocabulary.id_of(mark) for mark in MARKS if vocabulary.tokenizer.prose}

    def forms(self, ids: Sequence[int] | Ints) -> list[str]:
        forms, ids = self._vocabulary.forms, np.asarray(ids, np.intp)
        if ids.max(initial=0) >= len(forms):
            forms = np.append(forms, np.array(_CLOSERS, object))
        return list(forms.take(ids).tolist())

    def complete(self, drawn: Drawn) -> Flags:
        """Marks the sentences that need no mending."""
        simple, odd = self._survey(drawn)
        complete = ~odd
        complete[list(self._mended(drawn, ~simple & ~odd))] = False
        return complete

    def mend(self, drawn: Drawn, most: int | None) -> Drawn:
        """Balances each sentence of up to `most` tokens.

        A longer one was cut off. It stays too long, as losing a mark could make it seem to fit.
        """
        if not (mended := self._mended(drawn, ~self._survey(drawn)[0])):
            return drawn
        rows = [row.tolist() for row in drawn.rows()]
        for number, forms in mended.items():
            if most is None or len(rows[number]) <= most:
                known = dict(zip(self.forms(rows[number]), rows[number], strict=True))
                rows[number] = [known.get(form) or self._closer(form) for form in forms]
        return Drawn.of(rows)

    def _closer(self, mark: str) -> int:
        known = self._ids[mark]
        return known if known > 0 else self._vocabulary.size + _CLOSERS.index(mark)

    def _survey(self, drawn: Drawn) -> tuple[Flags, Flags]:
        """Marks the sentences that are surely balanced, and those that surely are not.

        The first have only unnested pairs, and the second an odd number of marks. The few that are
        in neither group need `balanced` to decide.
        """
        if self._open and self._ids:
            return np.zeros(len(drawn), bool), np.zeros(len(drawn), bool)
        closers = np.zeros(self._vocabulary.size, np.int32)  # 0 for a token that is no mark
        for mark, word in self._ids.items():
            if word > 0:
                closers[word] = self._ids.get(_CLOSER_OF.get(mark, ""), -1)
        places = closers.take(drawn.words).nonzero()[0]
        marks, owners = drawn.words[places], drawn.lengths.cumsum().searchsorted(places, "right")
        counts = np.bincount(owners, minlength=len(drawn))
        odd = counts % 2 == 1
        first, second = (~odd[owners]).nonzero()[0].reshape(-1, 2).T
        paired = (closers[marks[first]] == marks[second]) & (places[second] > places[first] + 1)
        simple = ~odd
        simple[owners[first[~paired]]] = False
        possessive = owners[marks == self._ids.get("'", -1)]  # `'` need not be a quote
        simple[possessive] = odd[possessive] = False
        return simple, odd

    def _mended(self, drawn: Drawn, marked: Flags) -> dict[int, list[str]]:
        """Those of the marked sentences that change, by their numbers."""
        some = drawn.only(marked)
        forms, start, changed = self.forms(some.words), 0, {}
        for number, length in zip(marked.nonzero()[0].tolist(), some.lengths.tolist(), strict=True):
            tokens = forms[start : (start := start + length)]
            if (mended := balanced(tokens, self._before)) != tokens:
                changed[number] = mended
        return changed


def balanced(tokens: Sequence[str], before: Sequence[str] = ()) -> list[str]:
    """The tokens without stray marks, and with a closing one for each mark left open.

    The tokens `before` are the prompt's, which are not ours to change.
    """
    kept: list[str] = []
    waiting: list[tuple[str, int]] = []  # the closer wanted, and where its opener stands
    for place, token in enumerate([*before, *tokens]):
        if token in MARKS:
            if waiting and token == waiting[-1][0]:
                if waiting.pop()[1] == len(kept) - 1 >= len(before):
                    kept.pop()  # a pair with nothing inside
                    continue
            elif token == "'" and kept and kept[-1].endswith("s"):
                pass  # a plural possessive
            elif token in _CLOSER_OF and all(token != closer for closer, _ in waiting):
                waiting.append((_CLOSER_OF[token], len(kept)))
            elif place >= len(before):
                continue
        kept.append(token)
    for closer, place in reversed(waiting):
        if place >= len(before) and not any(token[0].isalnum() for token in kept[place + 1 :]):
            del kept[place]
        elif closer in ")]}" and place and len(kept) > len(before) and kept[-1] in _STOPS:
            kept.insert(-1, closer)
        else:
            kept.append(closer)
    return kept[len(before) :]
