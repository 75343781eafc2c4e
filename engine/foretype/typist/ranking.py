"""What to offer: words by probability, and phrases and corrections by the keys they save."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from foretype.arrays import Floats, Ints, best
from foretype.completing import completes, is_acronym
from foretype.cursor import Cursor
from foretype.forecast import Spread
from foretype.lexicon import END_ID, FIRST_WORD, START_ID, fold
from foretype.manners.rule import MOST_WITHHELD, Manners, is_offensive
from foretype.tokenizers.prose import is_word
from foretype.typist.learning import SECRET
from foretype.typist.slips import Spellings, meant_by
from foretype.typist.words import OpenVocabulary

_LONGEST_PHRASE = 4
_MOST_PHRASES = 2
_SHORTEST_SLIP = 3  # letters; a shorter prefix is one slip from too much
_APOSTROPHE_DROPPED = 0.2
_WRONG_ACCENT = 0.02
_LITTLE = 1e-5  # a prefix whose best match is less likely than this may hold a slip
# Looking past a word costs a forecast, so it waits until the word has this share of the matches.
_LEADING, _LEADING_WHEN_BEGUN = 0.4, 0.75
_LEAST_CHANCE = 0.15  # that the rest of a phrase follows its first word
_SURE = 0.7
_COMMON_WORD_CAPITALISED = 0.1  # inside a sentence, a capital speaks for a name
_NAMES_CONSIDERED = 30


class Offer(NamedTuple):
    ids: tuple[int, ...]
    prob: float
    worth: float  # the probability, scaled by the keys at stake
    kind: Literal["word", "phrase", "correction"] = "word"


@dataclass
class Position:
    """What may come after one history. Each key of a word reuses it, and so does the next word."""

    history: Ints  # as written; see `OpenVocabulary.encode`
    probs: Floats
    spread: Spread
    further: dict[int, "Position"] = field(default_factory=dict)

    @cached_property
    def orders(self) -> Ints:
        return self.spread.orders()

    @cached_property
    def likeliest(self) -> int:
        return END_ID + int(self.probs[END_ID:].argmax())


class Ranker:
    def __init__(
        self,
        words: OpenVocabulary,
        look: Callable[[Ints], Position],
        is_blocked: Callable[[str], bool],
    ) -> None:
        self._words, self._look, self._is_blocked = words, look, is_blocked
        self._offerable = lru_cache(maxsize=None)(self._offerable_token)

    def after(self, position: Position, word: int) -> Position:
        if word not in position.further:
            position.further[word] = self._look(np.append(position.history, word))
        return position.further[word]

    def rank(
        self, position: Position, cursor: Cursor, k: int, manners: Manners | None
    ) -> list[Offer]:
        prefix = cursor.prefix
        offers, matching, withheld = self._completions(position, cursor, k, manners)
        if offers and offers[0].prob > (_LEADING_WHEN_BEGUN if prefix else _LEADING) * matching:
            displaced = offers[-1].worth if len(offers) == k > 1 else 0.0
            offers += self._phrases(position, offers[0], displaced, alone=k == 1)
        # Someone who is typing a withheld word is not steered to another.
        meant = withheld or is_offensive(prefix.lower()) or is_acronym(self._words.lexicon, cursor)
        if self._may_be_a_slip(prefix, offers) and not meant:
            offers += self._corrections(position, cursor)
        offers += self._with_apostrophe(position, prefix)
        return _worthiest([each for each in offers if self._is_polite(each, manners)], k)

    def _is_polite(self, offer: Offer, manners: Manners | None) -> bool:
        if not manners or offer.kind == "word":  # judged when it was chosen
            return True
        first, *rest = map(self._words.token, offer.ids)
        return manners.allows(first) and manners.after([first]).allows_all(rest)

    def is_complete(self, position: Position, cursor: Cursor, offers: list[Offer]) -> bool:
        """Whether the word as typed is likelier than every completion on offer."""
        prefix = cursor.prefix
        typed = self._words.find(self._words.lexicon.tokenizer.normalise(prefix))
        if not FIRST_WORD <= typed < len(position.probs) or not position.probs[typed]:
            return not offers and is_acronym(self._words.lexicon, cursor)
        rivals = [each for each in offers if each.kind != "correction" and each.ids[0] != typed]
        return all(
            position.probs[typed] > position.probs[word] * self._capital_fit(position, prefix, word)
            for word in {each.ids[0] for each in rivals}
        )

    def _capital_fit(self, position: Position, prefix: str, word: int) -> float:
        common = _is_named(position, prefix) and self._words.form(word, position.history).islower()
        return _COMMON_WORD_CAPITALISED if common else 1.0

    def _completes(self, position: Position, cursor: Cursor, word: int) -> bool:
        if self._words.token(word).startswith(cursor.prefix):
            return True
        return completes(self._words.lexicon, cursor, self._words.form(word, position.history))

    def _is_offered(self, word: int) -> bool:
        token = self._offerable(word)
        return bool(token) and not self._is_blocked(token)

    def _offerable_token(self, word: int) -> str:
        """The token, unless it is a marker or bare punctuation."""
        token = self._words.token(word)
        fit = is_word(token) if self._words.lexicon.tokenizer.prose else token != SECRET
        return token if fit and word >= FIRST_WORD else ""

    def _completions(
        self, position: Position, cursor: Cursor, k: int, manners: Manners | None
    ) -> tuple[list[Offer], float, bool]:
        """The best matches of a prefix, the probability of all, and whether one was withheld."""
        lexicon, prefix = self._words.lexicon, cursor.prefix
        span = lexicon.span(prefix) if prefix else range(FIRST_WORD, len(position.probs))
        probs = position.probs[span.start : span.stop]
        own = self._own_words(position, prefix) if prefix else []
        if own:
            probs = np.concatenate([probs, position.probs[own]])
        typed = lexicon.tokenizer.normalise(prefix)
        wanted = k + (_NAMES_CONSIDERED if _is_named(position, prefix) else 1 if prefix else 4)
        while True:
            offers, withheld = [], False
            for place in (places := best(probs, wanted)):
                word = span[place] if place < len(span) else own[place - len(span)]
                if manners and not manners.allows(self._words.token(word)):
                    withheld = True
                elif (
                    self._is_offered(word)
                    and not self._adds_nothing(position, word, typed, prefix)
                    and self._completes(position, cursor, word)
                ):
                    prob = probs.item(place)
                    offers.append(
                        Offer((word,), prob, prob * self._capital_fit(position, prefix, word))
                    )
            if (
                len(offers) >= k
                or len(places) < wanted
                or (withheld and wanted > k + MOST_WITHHELD)
            ):
                return _worthiest(offers, k), float(probs.sum()) if prefix else 1.0, withheld
            wanted *= 3

    def _own_words(self, position: Position, prefix: str) -> list[int]:
        return [word for word in self._words.own_with_prefix(prefix) if word < len(position.probs)]

    def _adds_nothing(self, position: Position, word: int, typed: str, prefix: str) -> bool:
        """The very word that was typed is worth offering only for a capital that it lacks."""
        if self._words.token(word) != typed:
            return False
        return not prefix.islower() or self._words.form(word, position.history).islower()

    def _phrases(
        self, position: Position, first: Offer, displaced: float, alone: bool
    ) -> list[Offer]:
        """The likeliest way on from the best word, while it beats the word it displaces."""
        phrases: list[Offer] = []
        ids, chance = first.ids, 1.0
        while len(ids) < _LONGEST_PHRASE and first.worth * chance * _SURE > displaced:
            position = self.after(position, ids[-1])
            word = position.likeliest
            chance *= position.probs.item(word)
            ids += (word,)
            text = " ".join(map(self._words.token, ids))
            if chance < _LEAST_CHANCE or not self._is_offered(word) or self._is_blocked(text):
                break
            # A sure phrase goes before its first word; any other is worth only what it adds.
            sure = chance > _SURE
            worth = first.worth * (len(ids) if sure else chance)
            if sure or not alone:
                phrases.append(Offer(ids, first.prob * chance, worth, "phrase"))
            if chance < _LEADING:
                break
        return phrases[-_MOST_PHRASES:]

    def _may_be_a_slip(self, prefix: str, offers: list[Offer]) -> bool:
        if len(prefix) < _SHORTEST_SLIP or not prefix.isalpha():
            return False
        return (not offers or offers[0].prob < _LITTLE) and self._words.lexicon.id_of(prefix) < 0

    def _with_apostrophe(self, position: Position, prefix: str) -> list[Offer]:
        """`dont` and `im` are slips however much else they match."""
        lexicon, typed = self._words.lexicon, prefix.lower()
        if len(typed) < 2 or not lexicon.tokenizer.folds_case or lexicon.find(typed) >= 0:
            return []
        words = {lexicon.find(f"{typed[:cut]}'{typed[cut:]}") for cut in (-1, -2)}
        return [
            Offer((word,), prob, prob * _APOSTROPHE_DROPPED, "correction")
            for word in words
            if word >= 0
            and (prob := position.probs.item(word)) > _LITTLE
            and self._is_offered(word)
        ]

    def _corrections(self, position: Position, cursor: Cursor) -> list[Offer]:
        typed = fold(cursor.prefix)
        meant = meant_by(typed) | {typed: _WRONG_ACCENT}
        slips = [
            (meant[each], span.start + place)
            for each, span in self._spellings.spans(meant).items()
            for place in best(position.probs[span.start : span.stop], 3)
        ]
        for word in self._own_words(position, typed[0]):
            folded = fold(self._words.token(word))
            slips += [(meant.get(folded[: len(typed) + more], 0.0), word) for more in (-1, 0, 1)]
        return [
            Offer((word,), prob, prob * chance, "correction")
            for word, chance in {word: chance for chance, word in sorted(slips)}.items()
            if (prob := position.probs.item(word)) * chance
            and self._is_offered(word)
            and not self._completes(position, cursor, word)
        ]

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._words.lexicon)


def _is_named(position: Position, prefix: str) -> bool:
    return prefix[:1].isupper() and position.history[-1:].tolist() != [START_ID]


def _worthiest(offers: list[Offer], k: int) -> list[Offer]:
    return sorted(offers, key=lambda offer: -offer.worth)[:k]
