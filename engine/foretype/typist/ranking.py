"""Chooses what to offer: words by probability, and phrases and corrections by the keys they save."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_lowercase
from typing import Literal, NamedTuple

import numpy as np

from foretype.arrays import Floats, Ints, best
from foretype.forecast import Spread
from foretype.lexicon import END_ID, FIRST_WORD, fold
from foretype.typist.slips import one_slip_from
from foretype.typist.words import Words

_LONGEST_PHRASE = 4
_MOST_PHRASES = 2
_SHORTEST_SLIP = 3  # letters; a shorter prefix is one slip from too much
_SLIP_CHANCE = 0.01
_LITTLE = 2e-6  # a prefix whose best match is less likely than this may hold a slip
_INDEXED_BYTES = 16
PARAMS = dict(gain=1.3, least=0.2, sure=0.7, length=0.0, ratio=0.5, lead=0.3)


class Offer(NamedTuple):
    ids: tuple[int, ...]
    prob: float
    worth: float  # the probability, scaled by the keys at stake
    kind: Literal["word", "phrase", "correction"] = "word"


@dataclass
class Position:
    """What may come after one history. Each key of a word reuses it, and so does the next word."""

    history: Ints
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
        self, words: Words, look: Callable[[Ints], Position], is_blocked: Callable[[str], bool]
    ) -> None:
        self._words, self._look, self._is_blocked = words, look, is_blocked

    def after(self, position: Position, word: int) -> Position:
        if word not in position.further:
            position.further[word] = self._look(np.append(position.history, word))
        return position.further[word]

    def rank(self, position: Position, prefix: str, k: int) -> list[Offer]:
        offers = self._completions(position, prefix, k)
        if len(prefix) >= _SHORTEST_SLIP and self._matches_little(position, prefix, offers):
            # What was typed may be right after all, so its best match stays first.
            ceiling = offers[0].worth / 2 if offers else 1.0
            found = self._corrections(position, prefix, k)
            scale = min(1.0, ceiling / max((offer.worth for offer in found), default=1.0))
            offers += [offer._replace(worth=offer.worth * scale) for offer in found]
        offers.sort(key=lambda offer: -offer.worth)
        del offers[k:]
        if offers and offers[0].kind == "word":
            displaced = offers[-1].worth if len(offers) == k > 1 else 0.0
            if offers[0].prob > PARAMS["lead"] * self._mass:
                offers += self._phrases(position, offers[0], displaced, alone=k == 1)
            offers.sort(key=lambda offer: -offer.worth)
        return offers[:k]

    def _is_offered(self, word: int) -> bool:
        token = self._words.token(word)
        offered = any(map(str.isalnum, token)) if self._words.lexicon.tokenizer.prose else True
        return word >= FIRST_WORD and offered and not self._is_blocked(token)

    def _completions(self, position: Position, prefix: str, k: int) -> list[Offer]:
        lexicon = self._words.lexicon
        if prefix:
            span = lexicon.span(prefix)
            own = [
                word for word in self._words.own_with_prefix(prefix) if word < len(position.probs)
            ]
            probs = position.probs[span.start : span.stop]
            if own:
                probs = np.concatenate([probs, position.probs[own]])
        else:
            span, own = range(FIRST_WORD, len(position.probs)), []
            probs = position.probs[FIRST_WORD:]
        typed = lexicon.tokenizer.normalise(prefix)
        self._mass = probs.sum() if prefix else 1.0
        wanted = k + (3 if prefix else 5)
        while True:
            offers = []
            for place in (places := best(probs, wanted)):
                word = span[place] if place < len(span) else own[place - len(span)]
                if self._is_offered(word) and not self._adds_nothing(word, typed, prefix):
                    left = len(self._words.token(word)) - len(prefix)
                    offers.append(
                        Offer(
                            (word,),
                            prob := probs.item(place),
                            prob * max(left, 1) ** PARAMS["length"],
                        )
                    )
            if len(offers) >= k or len(places) < wanted:
                return offers
            wanted *= 3

    def _adds_nothing(self, word: int, typed: str, prefix: str) -> bool:
        """The very word that was typed is worth offering only for a capital that it lacks."""
        if self._words.token(word) != typed:
            return False
        return not prefix.islower() or self._words.form(word).islower()

    def _phrases(
        self, position: Position, first: Offer, displaced: float, alone: bool
    ) -> list[Offer]:
        """The likeliest way on from the best word, for as long as it beats the word it displaces."""
        phrases: list[Offer] = []
        ids, chance = first.ids, 1.0
        while len(ids) < _LONGEST_PHRASE and first.worth * chance * PARAMS["ratio"] > displaced:
            position = self.after(position, ids[-1])
            word = position.likeliest
            chance *= position.probs.item(word)
            ids += (word,)
            text = " ".join(map(self._words.token, ids))
            if chance < PARAMS["least"] or not self._is_offered(word) or self._is_blocked(text):
                break
            # A sure phrase goes before its first word; any other is worth only what it adds.
            sure = chance > PARAMS["sure"]
            worth = first.worth * (len(ids) if sure else min(chance * PARAMS["gain"], 0.999))
            if sure or not alone:
                phrases.append(Offer(ids, first.prob * chance, worth, "phrase"))
        return phrases[-_MOST_PHRASES:]

    def _matches_little(self, position: Position, prefix: str, offers: list[Offer]) -> bool:
        lexicon = self._words.lexicon
        whole_word = lexicon.id_of(prefix) >= 0
        return not whole_word and prefix.isalpha() and (not offers or offers[0].prob < _LITTLE)

    @cached_property
    def _spellings(self) -> np.ndarray:
        folded = [
            fold(token).encode(errors="replace")
            for token in self._words.lexicon.tokens[FIRST_WORD:]
        ]
        return np.array(folded, f"S{_INDEXED_BYTES + 1}")

    def _corrections(self, position: Position, prefix: str, k: int) -> list[Offer]:
        typed = fold(prefix)
        if len(typed.encode()) >= _INDEXED_BYTES:
            return []
        meant = sorted(
            one_slip_from(typed, 1, {*ascii_lowercase, *typed}) | {typed[1::-1] + typed[2:]}
        )
        # Dropping the last letter, or adding one after it, is no correction.
        meant = [each for each in meant if each != typed[:-1] and not each.startswith(typed)]
        starts = np.array([each.encode() for each in meant], self._spellings.dtype)
        lows = self._spellings.searchsorted(starts) + FIRST_WORD
        highs = (
            self._spellings.searchsorted(np.strings.add(starts, b"\xff").astype(starts.dtype))
            + FIRST_WORD
        )
        found = {
            int(low) + place
            for low, high in zip(lows[lows < highs], highs[lows < highs], strict=True)
            for place in best(position.probs[low:high], 2)
        }
        tried = set(meant)
        for word in self._words.own_with_prefix(typed[0]):
            folded = fold(self._words.token(word))
            if word < len(position.probs) and not tried.isdisjoint(
                folded[: len(typed) + more] for more in (-1, 0, 1)
            ):
                found.add(word)
        return [
            Offer((word,), prob, prob * _SLIP_CHANCE, "correction")
            for word in sorted(found)
            if (prob := position.probs.item(word))
            and self._is_offered(word)
            and not fold(self._words.token(word)).startswith(typed)
        ]
