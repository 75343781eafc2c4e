"""What was meant by a misspelling: the words with the highest P(word | context) × P(typed | word).

Their rival is a word that no one knows, such as a name. They must beat it to be listed first,
and a word that loses to them by far is taken for a misspelling.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from foretype.manners.lists import is_offensive
from foretype.query.context import Context
from foretype.suggest.position import Candidate, Position, falling
from foretype.suggest.sources import fit
from foretype.suggest.tuning import TUNING, spelling_prob
from foretype.support.arrays import best
from foretype.text.vocabulary import UNKNOWN_ID
from foretype.text.word_lists import english_dictionary

if TYPE_CHECKING:
    from foretype.suggest.channel import NoisyChannel

_SHORTEST = 3  # letters; fewer are one slip away from too much
_STEM, _ENDING = 4, 3  # letters, at the least and at the most
_OWN_WORDS = 30  # that are tried, of those with the same first letter and of all


class Corrections:
    """A source of suggestions, for the model that `context` reads."""

    def __init__(self, context: Context) -> None:
        self._context, self._vocabulary = context, context.vocabulary
        self.odds_of_a_slip = lru_cache(maxsize=20_000)(self._find_odds)

    @cached_property
    def channel(self) -> "NoisyChannel":
        from foretype.suggest.channel import NoisyChannel  # its library would slow the start

        return NoisyChannel(self._vocabulary, self._context.unigrams)

    def __call__(
        self, position: Position, typed: str, found: Sequence[Candidate], k: int
    ) -> list[Candidate]:
        # No one is corrected away from a word for being offensive.
        if not (typed[1:] and _is_letters(typed)) or is_offensive(typed.lower()):
            return []
        if len(typed) < _SHORTEST or not self._matches_little(position, typed, found):
            return self._by_ear(position, typed, found, k)
        if not (proposed := self.of(position, typed, finished=False)):
            return []
        meant = position.context.token(proposed[0].ids[0])
        as_typed = position.prediction.prob(self._vocabulary.id_of(typed))
        as_typed += _new_word_prob(typed, meant)
        if proposed[0].score < TUNING.to_correct * as_typed:
            return []
        likeliest, completion = proposed[0].score, found[0].score if found else 0.0
        # A correction spares its writer more than a completion would, so the best few count more.
        # After a capital, the completions are often names that no one wants to spell out.
        for each, worth in zip(proposed, TUNING.worth, strict=False):
            each.score *= worth if typed.islower() else math.sqrt(worth)
        # Tab takes the first row, so a likelier completion keeps it, or else the word as it stands.
        if completion > likeliest * (TUNING.to_lead if typed.islower() else 1):
            return [replace(each, score=min(each.score, completion)) for each in proposed]
        if as_typed > likeliest and (first := proposed[0]).kind == "correction":
            proposed.insert(0, Candidate((), 0.0, as_typed, first.score, text=typed, verbatim=True))
        return proposed

    def _matches_little(self, position: Position, typed: str, found: Sequence[Candidate]) -> bool:
        """Whether the letters are unlikely as they stand, and begin no withheld word or acronym."""
        if found and found[0].weight > TUNING.little:
            return False
        matches = position.matches(typed)
        known = matches.probs[: len(matches.span)]
        likeliest = [position.context.token(matches.word(at)) for at in best(known, 1)]
        return (
            (known.sum() < TUNING.little or not (found or typed.lower() in likeliest))
            and position.manners.allows(likeliest, typed)
            and not any(map(is_offensive, likeliest))
            and not position.casing.is_acronym(typed)
        )

    def of(self, position: Position, typed: str, finished: bool = True) -> list[Candidate]:
        """The corrections of some letters, best first."""
        prediction, casing = position.prediction, position.casing
        probs, first = prediction.over(range(prediction.size)), self._vocabulary.size
        alike = [word for word in position.context.own_words(typed[0]) if word < len(probs)]
        own = [alike[at] for at in best(probs[alike], _OWN_WORDS)]
        own += [first + at for at in best(probs[first:], _OWN_WORDS)]
        others = {word: position.context.token(word) for word in own}
        chances = self.channel.chances(typed, probs, others, finished)
        chances.pop(position.context.find(position.tokenizer.normalise(typed)), None)
        leading = sorted(chances, key=lambda word: -probs.item(word) * chances[word])
        matches, found = position.matches(typed), []
        for word in leading[: TUNING.most_corrections]:
            prob = probs.item(word)
            each = _correction((word,), prob, chances[word] * fit(position, typed, word))
            if typed.islower() and not casing.form(word, typed).islower():
                each.score *= TUNING.second_mistake
            begun = word in matches.span or word in matches.own
            if begun and casing.completes(casing.form(word, typed), typed):  # `befor` is both
                each = Candidate((word,), prob, prob, each.score, included=prob)
            found.append(each)
        found = sorted([*found, *self._with_a_space(position, typed)], key=falling)
        return [each for each in found if each.score > TUNING.far_behind * found[0].score]

    def _by_ear(
        self, position: Position, typed: str, found: Sequence[Candidate], k: int
    ) -> list[Candidate]:
        """`wat` and `lets` match too much to be searched for. Their sound is looked up."""
        chances, prob = self.channel.sounding_like(typed), position.prediction.prob
        word = max(chances, key=lambda word: prob(word) * chances[word], default=-1)
        if word < 0 or prob(word) * chances[word] < TUNING.by_ear * position.matches(typed).total:
            return []
        each = _correction((word,), prob(word), chances[word] * fit(position, typed, word))
        if len(typed) >= _SHORTEST and len(found) >= k > 2:
            each.score = max(each.score, found[k - 2].score)  # the last row, at the least
        return [each]

    def _with_a_space(self, position: Position, typed: str) -> Iterator[Candidate]:
        """`alot` for `a lot`. Only the likeliest cut is tried, as each costs a distribution."""
        prob, id_of = position.prediction.prob, self._vocabulary.id_of
        cuts = ((id_of(typed[:cut]), id_of(typed[cut:])) for cut in range(1, len(typed) - 1))
        first, second = max(cuts, key=lambda cut: prob(cut[0]) * prob(cut[1]), default=(-1, -1))
        if prob(first) > TUNING.likely_pair and second >= 0:
            chance = position.prediction.after(first).prob(second)
            if chance > TUNING.likely_pair:
                yield _correction((first, second), prob(first) * chance, TUNING.space_dropped)

    def _find_odds(self, form: str) -> float:
        """The odds that a word which the model lacks is a slip in one that it has."""
        vocabulary, is_name = self._vocabulary, form[0].isupper()
        is_plain = _is_letters(form) and form[1:].islower() and len(form) >= _SHORTEST
        if not is_plain or vocabulary.id_of(form) >= 0:
            return 0.0
        # Outside English, a model lacks many forms of its words, and they differ in their endings.
        if not self.channel.is_english and vocabulary.span(form[: max(len(form) - _ENDING, _STEM)]):
            return 0.0
        unigrams = self._context.unigrams
        weights = {
            word: unigrams.item(word) * chance
            for word, chance in self.channel.chances(form, unigrams, {}, finished=True).items()
            if not is_name or vocabulary.form(word)[0].isupper()  # `Marde` is no slip in `made`
        }
        meant = max(weights, key=weights.__getitem__, default=UNKNOWN_ID)
        # A model of someone's own text lacks ordinary words, so there a dictionary must agree.
        if not vocabulary.polite:
            words = english_dictionary()
            if form.lower() in words or vocabulary.token(meant) not in words:
                return 0.0
        # A compound such as `backend` is likelier than other new words.
        prob, id_of = self._context.unigram, vocabulary.id_of
        parts = ((id_of(form[:at]), id_of(form[at:])) for at in range(_SHORTEST, len(form) - 2))
        compound = TUNING.compound * sum(prob(a) * prob(b) for a, b in parts if min(a, b) >= 0)
        return weights.get(meant, 0.0) / (_new_word_prob(form, vocabulary.token(meant)) + compound)


def _new_word_prob(letters: str, meant: str) -> float:
    """P(a word that no one knows, spelled so), as the rival of a correction to `meant`."""
    prob = spelling_prob(letters) * (TUNING.derived if meant in letters.lower() else 1)
    return prob * TUNING.new_name if letters[0].isupper() else prob


def _is_letters(typed: str) -> bool:
    return typed.replace("'", "").replace("’", "").isalpha()


def _correction(ids: tuple[int, ...], prob: float, chance: float) -> Candidate:
    return Candidate(ids, prob, prob * chance, prob * chance, "correction")
