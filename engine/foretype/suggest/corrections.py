"""What was meant by a misspelling: the words with the highest P(word | context) × P(typed | word).

Their rival is a word that no one knows, such as a name. They must beat it to be listed first,
and a word that loses to them by far is taken for a misspelling.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from foretype.manners.lists import is_offensive
from foretype.query.context import Context
from foretype.suggest.channel import NoisyChannel
from foretype.suggest.position import Candidate, Position, falling
from foretype.suggest.sources import fit
from foretype.suggest.tuning import TUNING, spelling_prob
from foretype.support.arrays import best
from foretype.text.vocabulary import UNKNOWN_ID
from foretype.text.word_lists import english_dictionary

_SHORTEST = 3  # letters; fewer are one slip away from too much
_STEM, _ENDING = 4, 3  # letters, at the least and at the most
_AFFIXES = re.compile("^(un|re|pre|sub|non|multi)(?=.{4})|(?<=.{4})('?s|ed|ing|er|able)$")
_OWN_WORDS = 30  # that are tried, of those with the same first letter and of all


class Corrections:
    """A source of suggestions, for the model that `context` reads."""

    def __init__(self, context: Context) -> None:
        self._context, self._vocabulary = context, context.vocabulary
        self.channel = NoisyChannel(context)
        self.odds_of_a_slip = lru_cache(maxsize=20_000)(self._find_odds)

    def __call__(
        self, position: Position, typed: str, found: Sequence[Candidate], k: int
    ) -> list[Candidate]:
        # No one is corrected away from a word for being offensive.
        if not (typed[1:] and _is_plain(typed)) or is_offensive(typed.lower()):
            return []
        if not self._matches_little(position, typed, found):
            is_full = len(typed) >= _SHORTEST and len(found) >= k > 2
            return self._by_ear(position, typed, found[k - 2].score if is_full else 0.0)
        proposed = self.of(position, typed)
        meant = position.context.token(proposed[0].ids[0] if proposed else UNKNOWN_ID)
        as_typed = position.prediction.prob(self._vocabulary.id_of(typed))
        as_typed += self._new_word_prob(typed, meant)
        least = as_typed * (TUNING.to_correct if typed.islower() else TUNING.to_correct_a_name)
        if not (proposed := [each for each in proposed if each.score > least]):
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
            proposed.insert(
                0, Candidate((), as_typed, as_typed, first.score, text=typed, verbatim=True)
            )
        return proposed

    def _matches_little(self, position: Position, typed: str, found: Sequence[Candidate]) -> bool:
        """Whether the letters are unlikely as they stand, and begin no withheld word or acronym."""
        little = TUNING.little * TUNING.by_accident ** max(len(typed) - _STEM, 0)
        if len(typed) < _SHORTEST or (found and found[0].weight > little):
            return False
        matches = position.matches(typed)
        known = matches.probs[: len(matches.span)]
        likeliest = [position.context.token(matches.word(at)) for at in best(known, 1)]
        return (
            (known.sum() < little or not (found or typed.lower() in likeliest))
            and position.manners.allows(likeliest, typed)
            and not any(map(is_offensive, likeliest))
            and not position.casing.is_acronym(typed)
        )

    def of(self, position: Position, typed: str) -> list[Candidate]:
        """The corrections of some letters, best first."""
        prediction, casing = position.prediction, position.casing
        probs, first = prediction.over(range(prediction.size)), self._vocabulary.size
        alike = [word for word in position.context.own_words(typed[0]) if word < len(probs)]
        own = [alike[at] for at in best(probs[alike], _OWN_WORDS)]
        own += [first + at for at in best(probs[first:], _OWN_WORDS)]
        chances = self.channel.chances(typed, probs, {w: position.context.token(w) for w in own})
        chances.pop(position.context.find(position.tokenizer.normalise(typed)), None)
        leading = sorted(chances, key=lambda word: -probs.item(word) * chances[word])
        matches, found = position.matches(typed), []
        for word in leading[: TUNING.most_corrections]:
            prob = probs.item(word)
            each = _correction((word,), prob, chances[word] * fit(position, typed, word))
            begun = word in matches.span or word in matches.own
            if begun and casing.completes(casing.form(word, typed), typed):  # `befor` is both
                each = Candidate((word,), prob, prob, each.score, included=prob)
            found.append(each)
        found = sorted([*found, *self._with_a_space(position, typed)], key=falling)
        most = max([matches.total, *(each.score for each in found)])
        for each in found:
            each.is_clear = each.score > TUNING.clear * most
        return [each for each in found if each.score > TUNING.far_behind * most]

    def _by_ear(self, position: Position, typed: str, last_row: float) -> list[Candidate]:
        """`wat` and `lets` match too much to be searched for. Their sound is looked up."""
        chances, prob = self.channel.sounding_like(typed), position.prediction.prob
        word = max(chances, key=lambda word: prob(word) * chances[word], default=-1)
        if word < 0 or prob(word) * chances[word] < TUNING.by_ear * position.matches(typed).total:
            return []
        each = _correction((word,), prob(word), chances[word] * fit(position, typed, word))
        return [replace(each, score=max(each.score, last_row))]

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
        vocabulary = self._vocabulary
        if not (_is_plain(form) and form[1:].islower() and form[2:]) or vocabulary.id_of(form) >= 0:
            return 0.0
        # Outside English, a model lacks many forms of its words, and they differ in their endings.
        if not self.channel.is_english and vocabulary.span(form[: max(len(form) - _ENDING, _STEM)]):
            return 0.0
        weights = self.channel.meant_by(form)
        # `Marde` is no slip in `made`.
        rivals = (word for word in weights if form.islower() or vocabulary.form(word)[0].isupper())
        token = vocabulary.token(meant := max(rivals, key=weights.__getitem__, default=UNKNOWN_ID))
        # A model of someone's own text lacks ordinary words, so there a dictionary must agree.
        if not vocabulary.polite:
            words = english_dictionary()
            if form.lower() in words or token not in words:
                return 0.0
        odds = weights.get(meant, 0.0) / self._new_word_prob(form, token)
        return odds if token[0] == form[0].lower() else odds * TUNING.other_start

    def _new_word_prob(self, typed: str, meant: str) -> float:
        """P(a word that no one knows, spelled so), as the rival of a correction to `meant`."""
        letters, unigram, id_of = typed.lower(), self._context.unigram, self._vocabulary.id_of
        prob = spelling_prob(letters) * TUNING.short_word ** max(6 - len(letters), 0)
        stem = _AFFIXES.sub("", letters, count=1)
        if meant in letters or meant.startswith(letters) or (stem != letters and id_of(stem) >= 0):
            prob *= TUNING.derived
        prob *= TUNING.new_name if typed[0].isupper() else 1
        parts = ((id_of(typed[:at]), id_of(typed[at:])) for at in range(_SHORTEST, len(typed) - 2))
        compounds = sum(unigram(a) * unigram(b) for a, b in parts if min(a, b) >= 0)
        return prob + TUNING.compound * compounds


def _is_plain(typed: str) -> bool:
    """Whether it is all letters, and no identifier such as `getName`, nor a name's possessive."""
    is_mixed = typed != typed.upper() and typed[1:] != typed[1:].lower()
    is_possessive = typed[0].isupper() and typed.removesuffix("s").endswith(("'", "’"))
    return re.sub("['’]", "", typed).isalpha() and not (is_mixed or is_possessive)


def _correction(ids: tuple[int, ...], prob: float, chance: float) -> Candidate:
    return Candidate(ids, prob, prob * chance, prob * chance, "correction")
