"""What to offer: words by probability, and phrases and corrections by the keys they save."""

from bisect import insort

import numpy as np

from foretype.manners.lists import is_offensive
from foretype.manners.rule import MOST_WITHHELD, Manners
from foretype.query.completing import is_acronym
from foretype.suggest.corrections import Corrector
from foretype.suggest.openers import as_openers
from foretype.suggest.prediction import Candidate, Prediction, Predictions
from foretype.suggest.scripts import Scripts
from foretype.suggest.typos import PrefixIndex
from foretype.support.arrays import best
from foretype.text.cursor import Cursor
from foretype.text.vocabulary import FIRST_WORD

_LONGEST_PHRASE = 4
_MOST_PHRASES = 2
# Looking past a word costs a distribution, so it waits until the word has this part of the matches.
_LEADING, _LEADING_WHEN_BEGUN = 0.4, 0.75
_LEAST_CHANCE = 0.15  # that the rest of a phrase follows its first word
_SURE = 0.7
_COMMON_WORD_CAPITALISED = 0.1  # inside a sentence, a capital speaks for a name
_NAME_IN_LOWER_CASE = 0.3
_NAMES_CONSIDERED = 30
_REPEATED = 0.1  # the caches favour the latest word, but it is seldom written twice running
_SPARE_OPENERS = 6  # to take the places of those that suit only a chat


class Ranker:
    def __init__(self, predictions: Predictions, prefixes: PrefixIndex) -> None:
        self._predictions, self._words = predictions, predictions.words
        self._corrector = Corrector(predictions, prefixes)

    def rank(
        self, prediction: Prediction, cursor: Cursor, k: int, manners: Manners
    ) -> list[Candidate]:
        prefix, corrector = cursor.prefix, self._corrector
        words, matching, withheld = self._completions(prediction, cursor, k, manners)
        if self._is_an_opening(prediction, cursor):
            words = sorted(as_openers(self._predictions, prediction, cursor, words), key=_falling)
        others = corrector.with_apostrophe(prediction, prefix)
        if words and words[0].prob > (_LEADING_WHEN_BEGUN if prefix else _LEADING) * matching:
            displaced = words[k - 1].score if len(words) >= k > 1 else 0.0
            others += self._phrases(prediction, words[0], displaced, alone=k == 1)
        # Someone who is typing a withheld word is not steered to another.
        if corrector.may_be_a_typo(prefix, words) and not (
            withheld or is_offensive(prefix.lower()) or is_acronym(self._words.closed, cursor)
        ):
            others += corrector.respelled(prediction, cursor)
            others += corrector.with_space(prediction, prefix)
        others = [each for each in others if self._is_polite(each, manners, prefix)]
        return sorted(words + others, key=_falling)[:k]

    def _is_polite(self, candidate: Candidate, manners: Manners, typed: str) -> bool:
        return manners.allows([*map(self._words.token, candidate.ids)], typed)

    def is_complete(
        self, prediction: Prediction, cursor: Cursor, candidates: list[Candidate]
    ) -> bool:
        """Whether the word as typed is likelier than every completion on offer."""
        prefix = cursor.prefix
        typed = self._words.find(self._words.closed.tokenizer.normalise(prefix))
        if not FIRST_WORD <= typed < len(prediction.probs) or not prediction.probs[typed]:
            return not candidates and is_acronym(self._words.closed, cursor)
        rivals = [each for each in candidates if each.kind != "correction" and each.ids[0] != typed]
        return all(
            prediction.probs[typed] > prediction.probs[word] * self._fit(prediction, prefix, word)
            for word in {each.ids[0] for each in rivals}
        )

    def _fit(self, prediction: Prediction, prefix: str, word: int) -> float:
        """How well a word suits the capitals that were typed, and the word before; at most 1."""
        if word == prediction.previous and self._words.closed.tokenizer.prose:
            return _REPEATED
        if not prefix or prediction.opens_sentence:
            return 1.0
        form = self._predictions.form(prediction, word)
        if prefix[0].isupper():
            return _COMMON_WORD_CAPITALISED if form.islower() else 1.0
        return _NAME_IN_LOWER_CASE if form[0].isupper() else 1.0

    def _is_an_opening(self, prediction: Prediction, cursor: Cursor) -> bool:
        return prediction.opens_sentence and not cursor.prefix and self._words.closed.polite

    def _completions(
        self, prediction: Prediction, cursor: Cursor, k: int, manners: Manners
    ) -> tuple[list[Candidate], float, bool]:
        """The best matches of a prefix, the probability of all, and whether one was withheld."""
        predictions, vocabulary, prefix = self._predictions, self._words.closed, cursor.prefix
        span = vocabulary.span(prefix) if prefix else range(FIRST_WORD, len(prediction.probs))
        probs = prediction.probs[span.start : span.stop]
        if own := predictions.own_words(prediction, prefix) if prefix else []:
            probs = np.concatenate([probs, prediction.probs.take(own)])
        typed = vocabulary.tokenizer.normalise(prefix)
        needed = k + _SPARE_OPENERS * self._is_an_opening(prediction, cursor)
        named = prefix[:1].isupper() and not prediction.opens_sentence
        wanted = needed + (_NAMES_CONSIDERED if named else 4)
        scripts = None if prefix else Scripts(self._words, prediction.history)
        while True:
            candidates: list[Candidate] = []
            withheld = False
            for place in (places := best(probs, wanted)):
                prob = probs.item(place)
                if len(candidates) >= needed and candidates[needed - 1].score >= prob:
                    break  # no score exceeds its probability
                word = span[place] if place < len(span) else own[place - len(span)]
                if not (token := predictions.offered_token(word)):
                    continue
                if not manners.allows([token], prefix) or (
                    scripts and not scripts.allow(word, prediction.orders.item(word))
                ):
                    withheld = True
                elif (
                    token != typed or self._adds_a_capital(prediction, word, prefix)
                ) and predictions.completes(prediction, cursor, word):
                    score = prob * self._fit(prediction, prefix, word)
                    insort(candidates, Candidate((word,), prob, score), key=_falling)
            if (
                len(candidates) >= k
                or len(places) < wanted
                or (withheld and wanted > k + MOST_WITHHELD)
            ):
                return candidates, float(probs.sum()) if prefix else 1.0, withheld
            wanted *= 3

    def _adds_a_capital(self, prediction: Prediction, word: int, prefix: str) -> bool:
        """The very word that was typed is worth offering only for that."""
        return prefix.islower() and not self._predictions.form(prediction, word).islower()

    def _phrases(
        self, prediction: Prediction, first: Candidate, displaced: float, alone: bool
    ) -> list[Candidate]:
        """The likeliest way on from the best word, while it beats the word it displaces."""
        phrases: list[Candidate] = []
        ids, chance, predictions = first.ids, 1.0, self._predictions
        while len(ids) < _LONGEST_PHRASE and first.score * chance * _SURE > displaced:
            prediction = predictions.after(prediction, ids[-1])
            word = prediction.likeliest
            chance *= prediction.probs.item(word)
            ids += (word,)
            if (
                chance < _LEAST_CHANCE
                or word in ids[:-1]  # a cache has seen the phrase itself
                or not predictions.offered_token(word)
                or predictions.is_blocked(" ".join(map(self._words.token, ids)))
            ):
                break
            # A sure phrase goes before its first word; any other is worth only what it adds.
            sure = chance > _SURE
            score = first.score * (len(ids) if sure else chance)
            if sure or not alone:
                phrases.append(Candidate(ids, first.prob * chance, score, "phrase"))
            if chance < _LEADING:
                break
        return phrases[-_MOST_PHRASES:]


def _falling(candidate: Candidate) -> float:
    return -candidate.score
