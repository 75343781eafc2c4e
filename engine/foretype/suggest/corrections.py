"""What to offer for a typo: a wrong letter, a dropped apostrophe, or a dropped space."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from foretype.manners.lists import is_offensive
from foretype.suggest.position import Candidate, Position
from foretype.support.arrays import best
from foretype.text.vocabulary import Vocabulary

_SHORTEST_TYPO = 3  # letters; a shorter prefix is one typo from too much
_LITTLE = 1e-5  # a prefix whose best match is less likely than this may hold a typo
_APOSTROPHE_DROPPED, _SPACE_DROPPED, _WRONG_ACCENT = 0.2, 0.02, 0.02
_FINISHED = 5  # a typo is most often noticed at a word's end, so `teh` is `the` before `them`
_LIKELY_PAIR = 1e-3  # a second word less likely than this was hardly run into the first
_LONGEST = 20  # letters of a prefix
# A letter can be wrong or extra in 25 ways, but dropped or swapped in only one.
_MISTAKEN, _ADDED, _DROPPED, _SWAPPED = 2e-4, 4e-4, 4e-3, 2e-2


class PrefixIndex:
    """Lists the prefixes that are one typo away, and finds `Vocabulary.span` for all at once."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._with_initial = lru_cache(maxsize=256)(self._index)
        self._letters_beside = lru_cache(maxsize=256)(vocabulary.tokenizer.language.letters_beside)

    def meant_by(self, typed: str) -> dict[str, float]:
        """What may have been meant, and each typo's chance. The first letter is seldom wrong."""
        if not 0 < len(typed) < _LONGEST:
            return {}
        letters = {*self._letters_beside(typed[0]), *typed} - {"'"}
        cuts = [(typed[:place], typed[place:]) for place in range(1, len(typed))]
        meant = dict.fromkeys(
            [head + new + tail[1:] for head, tail in cuts for new in letters], _MISTAKEN
        )
        meant |= dict.fromkeys([head + tail[1:] for head, tail in cuts], _ADDED)
        meant |= dict.fromkeys(
            [head + new + tail for head, tail in cuts for new in letters], _DROPPED
        )
        meant |= dict.fromkeys(
            [head[:-1] + tail[0] + head[-1] + tail[1:] for head, tail in cuts], _SWAPPED
        )
        for no_correction in (typed, typed[:-1]):
            meant.pop(no_correction, None)
        return meant

    def _index(self, initial: str) -> tuple[int, np.ndarray]:
        span = self._vocabulary.span(initial)
        tokens = self._vocabulary.tokens[span.start : span.stop]
        folded = self._vocabulary.fold("\0".join(tokens)).encode(errors="replace").split(b"\0")
        width = (_LONGEST + 8) * len(initial.encode())
        return span.start, np.array(folded[: len(tokens)], f"S{width}")

    def spans(self, prefixes: Iterable[str]) -> dict[str, range]:
        """The range of ids for each prefix that has any."""
        by_initial: dict[str, list[bytes]] = {}
        for prefix in sorted(prefixes):
            by_initial.setdefault(prefix[0], []).append(prefix.encode())
        found = {}
        for initial, encoded in by_initial.items():
            first, spellings = self._with_initial(initial)
            starts = np.array(encoded, spellings.dtype)
            lows = spellings.searchsorted(starts)
            highs = spellings.searchsorted(np.strings.add(starts, b"\xff").astype(starts.dtype))
            for at in np.flatnonzero(lows < highs).tolist():
                found[encoded[at].decode()] = range(first + lows[at], first + highs[at])
        return found


class Corrections:
    """A source of the words that were meant, where the letters typed match little."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._prefixes = vocabulary, PrefixIndex(vocabulary)

    def __call__(
        self, position: Position, typed: str, found: Sequence[Candidate], k: int
    ) -> list[Candidate]:
        if len(typed) < 2 or not typed.isalpha() or self._vocabulary.id_of(typed) >= 0:
            return []
        proposed = [*self._with_apostrophe(position, typed.lower())]
        if (
            len(typed) >= _SHORTEST_TYPO
            and all(each.prob < _LITTLE for each in found)
            and not position.casing.is_acronym(typed)
            and not self._is_withheld(position, typed)
        ):
            proposed += [*self._respelled(position, typed), *self._with_space(position, typed)]
        return sorted(proposed, key=lambda each: -each.score)

    def _is_withheld(self, position: Position, typed: str) -> bool:
        """Whether a withheld word is being typed, whose writer is not to be steered to another."""
        matches = position.matches(typed)
        likeliest = [position.context.token(matches.word(at)) for at in best(matches.probs, 1)]
        return is_offensive(typed.lower()) or not position.manners.allows(likeliest, typed)

    def _with_apostrophe(self, position: Position, typed: str) -> Iterator[Candidate]:
        """`dont` and `im` are typos however much else they match."""
        for word in {self._vocabulary.find(f"{typed[:cut]}'{typed[cut:]}") for cut in (-1, -2)}:
            if (prob := position.prediction.prob(word)) > _LITTLE:
                yield _correction((word,), prob, _APOSTROPHE_DROPPED)

    def _with_space(self, position: Position, typed: str) -> Iterator[Candidate]:
        """`alot` for `a lot`. Only the likeliest cut is tried, as each costs a distribution."""
        prob = position.prediction.prob
        cuts = [
            (first, second)
            for cut in range(1, len(typed) - 1)
            if (first := self._vocabulary.id_of(typed[:cut])) >= 0
            and (second := self._vocabulary.id_of(typed[cut:])) >= 0
        ]
        if cuts:
            first, second = pair = max(cuts, key=lambda cut: prob(cut[0]) * prob(cut[1]))
            if (chance := position.prediction.after(first).prob(second)) > _LIKELY_PAIR:
                yield _correction(pair, prob(first) * chance, _SPACE_DROPPED * _FINISHED)

    def _respelled(self, position: Position, letters: str) -> Iterator[Candidate]:
        fold, token, prediction = self._vocabulary.fold, position.context.token, position.prediction
        typed = fold(letters)
        meant = self._prefixes.meant_by(typed) | {typed: _WRONG_ACCENT}
        typos = []
        for each, span in self._prefixes.spans(meant).items():
            typos += [(meant[each], span[place]) for place in best(prediction.over(span), 3)]
            if fold(token(span.start)) == each:
                typos.append((meant[each] * _FINISHED, span.start))
        for word in position.context.own_words(typed[0]):
            folded = fold(token(word))
            typos += [(meant.get(folded[: len(typed) + more], 0.0), word) for more in (-1, 0, 1)]
            typos.append((meant.get(folded, 0.0) * _FINISHED, word))
        for word, chance in {word: chance for chance, word in sorted(typos)}.items():
            completes = position.casing.completes(position.casing.form(word, letters), letters)
            if (prob := prediction.prob(word)) * chance and not completes:
                yield _correction((word,), prob, chance)


def _correction(ids: tuple[int, ...], prob: float, chance: float) -> Candidate:
    return Candidate(ids, prob, prob * chance, prob * chance, "correction")
