"""What was meant by a misspelling: the words with the highest P(word | context) × P(typed | word).

Their rival is a word that no one knows, such as a name. They must beat it to be listed first,
and a word that loses to them by far is taken for a misspelling.
"""

import math
from collections.abc import Iterator, Sequence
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
_OWN_WORDS = 30  # that are tried, of those with the same first letter and of all


class Corrections:
    """A source of suggestions, for the model that `context` reads."""

    def __init__(self, context: Context) -> None:
        self._context, self._vocabulary = context, context.vocabulary
        self.odds_of_a_slip = lru_cache(maxsize=20_000)(self._find_odds)

    @cached_property
    def _channel(self) -> "NoisyChannel":
        from foretype.suggest.channel import NoisyChannel  # most keys do without its library

        return NoisyChannel(self._vocabulary, self._context.unigrams)

    def __call__(
        self, position: Position, typed: str, found: Sequence[Candidate], k: int
    ) -> list[Candidate]:
        if not (typed[1:] and _is_letters(typed)):
            return []
        if len(typed) < _SHORTEST or not self._matches_little(position, typed, found):
            return sorted(self._with_an_apostrophe(position, typed), key=falling)
        proposed = self.of(position, typed, finished=False)
        is_name = typed[0].isupper() and not position.casing.opens_sentence
        as_typed = position.prediction.prob(self._vocabulary.id_of(typed))
        as_typed += self._new_word_prob(typed, is_name)
        if not proposed or proposed[0].score < TUNING.to_correct * as_typed:
            return []
        is_doubtful = proposed[0].score > as_typed or proposed[0].kind == "word"
        # A correction spares its writer more than a completion would, so the best few count more.
        for each in proposed[: max(k - TUNING.rows_left, 1)]:
            each.score *= TUNING.correction_worth
        # Where it may well be right, the word leads as it stands, so that Tab does not change it.
        if not is_doubtful and proposed[0].score > (found[0].score if found else 0):
            proposed.insert(0, Candidate((), 0.0, as_typed, math.inf, text=typed, verbatim=True))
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
            and not is_offensive(typed.lower())
            and not position.casing.is_acronym(typed)
        )

    def of(self, position: Position, typed: str, finished: bool = True) -> list[Candidate]:
        """The corrections of some letters, best first."""
        prediction, casing = position.prediction, position.casing
        probs, first = prediction.over(range(prediction.size)), self._vocabulary.size
        alike = position.context.own_words(typed[0])
        alike = [word for word in alike if word < len(probs)]
        own = [alike[at] for at in best(probs[alike], _OWN_WORDS)]
        own += [first + at for at in best(probs[first:], _OWN_WORDS)]
        others = {word: position.context.token(word) for word in own}
        chances = self._channel.chances(typed, probs, others, finished)
        leading = sorted(chances, key=lambda word: -probs.item(word) * chances[word])
        matches, found = position.matches(typed), []
        for word in leading[: TUNING.most_corrections]:
            prob = probs.item(word)
            each = _correction((word,), prob, chances[word] * fit(position, typed, word))
            begun = word in matches.span or word in matches.own
            if begun and casing.completes(casing.form(word, typed), typed):  # `befor` is both
                each = Candidate((word,), prob, prob, each.score, included=prob)
            found.append(each)
        return sorted([*found, *self._with_a_space(position, typed)], key=falling)

    def _with_an_apostrophe(self, position: Position, typed: str) -> Iterator[Candidate]:
        """`dont` and `lets`, which match too much to be searched for. A look-up finds them."""
        letters = position.tokenizer.normalise(typed)
        for cut in {1, len(letters) - 2, len(letters) - 1}:
            word = self._vocabulary.find(f"{letters[:cut]}'{letters[cut:]}")
            if word >= 0 and (prob := position.prediction.prob(word)) > TUNING.little:
                yield _correction((word,), prob, TUNING.apostrophe_dropped)

    def _with_a_space(self, position: Position, typed: str) -> Iterator[Candidate]:
        """`alot` for `a lot`. Only the likeliest cut is tried, as each costs a distribution."""
        prob = position.prediction.prob
        if cuts := self._cuts(typed, 1):
            first, second = pair = max(cuts, key=lambda cut: prob(cut[0]) * prob(cut[1]))
            if prob(first) > TUNING.likely_pair:
                chance = position.prediction.after(first).prob(second)
                if chance > TUNING.likely_pair:
                    yield _correction(pair, prob(first) * chance, TUNING.space_dropped)

    def _cuts(self, letters: str, shortest: int) -> list[tuple[int, int]]:
        """The pairs of known words that some letters can be cut into."""
        id_of = self._vocabulary.id_of
        places = range(shortest, len(letters) + 1 - max(shortest, 2))
        pairs = ((id_of(letters[:cut]), id_of(letters[cut:])) for cut in places)
        return [pair for pair in pairs if min(pair) >= 0]

    def _new_word_prob(self, letters: str, is_name: bool) -> float:
        """P(a word that no one knows, spelled so). A compound such as `namespace` is likelier."""
        unigram = self._context.unigram
        compounds = sum(unigram(a) * unigram(b) for a, b in self._cuts(letters, _SHORTEST))
        prob = spelling_prob(letters) + TUNING.compound * compounds
        return prob * TUNING.new_name if is_name else prob

    def _find_odds(self, form: str) -> float:
        """The odds that a word which the model lacks is a slip in one that it has."""
        vocabulary, is_name = self._vocabulary, form[0].isupper()
        is_plain = _is_letters(form) and form[1:].islower() and len(form) >= _SHORTEST
        if not is_plain or vocabulary.id_of(form) >= 0:
            return 0.0
        unigrams = self._context.unigrams
        weights = {
            word: unigrams.item(word) * chance
            for word, chance in self._channel.chances(form, unigrams, {}, finished=True).items()
            if not is_name or vocabulary.form(word)[0].isupper()  # `Marde` is no slip in `made`
        }
        meant = max(weights, key=weights.__getitem__, default=UNKNOWN_ID)
        # A model of someone's own text lacks ordinary words, so there a dictionary must agree.
        if not vocabulary.polite:
            words = english_dictionary()
            if form.lower() in words or vocabulary.token(meant) not in words:
                return 0.0
        return weights.get(meant, 0.0) / self._new_word_prob(form, is_name)


def _is_letters(typed: str) -> bool:
    return typed.replace("'", "").replace("’", "").isalpha()


def _correction(ids: tuple[int, ...], prob: float, chance: float) -> Candidate:
    return Candidate(ids, prob, prob * chance, prob * chance, "correction")
