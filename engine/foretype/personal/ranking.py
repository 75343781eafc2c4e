"""What to offer: words by probability, and phrases and corrections by the keys they save."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from foretype.lm.distribution import TermSum
from foretype.personal.learning import SECRET
from foretype.personal.scripts import Scripts
from foretype.personal.typos import PrefixIndex
from foretype.personal.vocabulary import OpenVocabulary
from foretype.query.completing import completes, is_acronym
from foretype.query.context import Kind
from foretype.query.manners.rule import MOST_WITHHELD, Manners, is_offensive
from foretype.support.arrays import Floats, Ints, best
from foretype.text.cursor import Cursor
from foretype.text.tokenizers.prose import is_word
from foretype.text.vocabulary import END_ID, FIRST_WORD, START_ID

_LONGEST_PHRASE = 4
_MOST_PHRASES = 2
_SHORTEST_TYPO = 3  # letters; a shorter prefix is one typo from too much
_APOSTROPHE_DROPPED = 0.2
_WRONG_ACCENT = 0.02
_LITTLE = 1e-5  # a prefix whose best match is less likely than this may hold a typo
# Looking past a word costs a distribution, so it waits until the word has this part of the matches.
_LEADING, _LEADING_WHEN_BEGUN = 0.4, 0.75
_LEAST_CHANCE = 0.15  # that the rest of a phrase follows its first word
_SURE = 0.7
_COMMON_WORD_CAPITALISED = 0.1  # inside a sentence, a capital speaks for a name
_NAME_IN_LOWER_CASE = 0.3
_NAMES_CONSIDERED = 30


class Candidate(NamedTuple):
    ids: tuple[int, ...]
    prob: float
    score: float  # the probability, scaled by the keys at stake
    kind: Kind = "word"


@dataclass
class Prediction:
    """What may come after one history. Each key of a word reuses it, and so does the next word."""

    history: Ints  # as written; see `OpenVocabulary.encode`
    probs: Floats
    terms: TermSum
    further: dict[int, "Prediction"] = field(default_factory=dict)

    @cached_property
    def orders(self) -> Ints:
        return self.terms.orders()

    @cached_property
    def likeliest(self) -> int:
        return END_ID + int(self.probs[END_ID:].argmax())


class Ranker:
    def __init__(
        self,
        words: OpenVocabulary,
        look: Callable[[Ints], Prediction],
        is_blocked: Callable[[str], bool],
        prefixes: PrefixIndex,
    ) -> None:
        self._words, self._look, self._is_blocked = words, look, is_blocked
        self._prefixes = prefixes
        self._offerable = lru_cache(maxsize=None)(self._offerable_token)

    def after(self, prediction: Prediction, word: int) -> Prediction:
        if word not in prediction.further:
            prediction.further[word] = self._look(np.append(prediction.history, word))
        return prediction.further[word]

    def rank(
        self, prediction: Prediction, cursor: Cursor, k: int, manners: Manners | None
    ) -> list[Candidate]:
        prefix = cursor.prefix
        candidates, matching, withheld = self._completions(prediction, cursor, k, manners)
        if (
            candidates
            and candidates[0].prob > (_LEADING_WHEN_BEGUN if prefix else _LEADING) * matching
        ):
            displaced = candidates[-1].score if len(candidates) == k > 1 else 0.0
            candidates += self._phrases(prediction, candidates[0], displaced, alone=k == 1)
        # Someone who is typing a withheld word is not steered to another.
        meant = withheld or is_offensive(prefix.lower()) or is_acronym(self._words.closed, cursor)
        if self._may_be_a_typo(prefix, candidates) and not meant:
            candidates += self._corrections(prediction, cursor)
        candidates += self._with_apostrophe(prediction, prefix)
        return _best([each for each in candidates if self._is_polite(each, manners)], k)

    def _is_polite(self, candidate: Candidate, manners: Manners | None) -> bool:
        if not manners or candidate.kind == "word":  # judged when it was chosen
            return True
        first, *rest = map(self._words.token, candidate.ids)
        return manners.allows(first) and manners.after([first]).allows_all(rest)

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
            prediction.probs[typed]
            > prediction.probs[word] * self._capital_fit(prediction, prefix, word)
            for word in {each.ids[0] for each in rivals}
        )

    def _capital_fit(self, prediction: Prediction, prefix: str, word: int) -> float:
        if not prefix or prediction.history[-1:].tolist() == [START_ID]:
            return 1.0
        form = self._words.form(word, prediction.history)
        if prefix[0].isupper():
            return _COMMON_WORD_CAPITALISED if form.islower() else 1.0
        return _NAME_IN_LOWER_CASE if form[0].isupper() else 1.0

    def _completes(self, prediction: Prediction, cursor: Cursor, word: int) -> bool:
        if self._words.token(word).startswith(cursor.prefix):
            return True
        return completes(self._words.closed, cursor, self._words.form(word, prediction.history))

    def _is_offered(self, word: int) -> bool:
        token = self._offerable(word)
        return bool(token) and not self._is_blocked(token)

    def _offerable_token(self, word: int) -> str:
        """The token, unless it is a marker or bare punctuation."""
        token = self._words.token(word)
        fit = is_word(token) if self._words.closed.tokenizer.prose else token != SECRET
        return token if fit and word >= FIRST_WORD else ""

    def _completions(
        self, prediction: Prediction, cursor: Cursor, k: int, manners: Manners | None
    ) -> tuple[list[Candidate], float, bool]:
        """The best matches of a prefix, the probability of all, and whether one was withheld."""
        vocabulary, prefix = self._words.closed, cursor.prefix
        span = vocabulary.span(prefix) if prefix else range(FIRST_WORD, len(prediction.probs))
        probs = prediction.probs[span.start : span.stop]
        own = self._own_words(prediction, prefix) if prefix else []
        if own:
            probs = np.concatenate([probs, prediction.probs[own]])
        typed = vocabulary.tokenizer.normalise(prefix)
        wanted = k + (_NAMES_CONSIDERED if _is_named(prediction, prefix) else 3 if prefix else 4)
        scripts = None if prefix else Scripts(self._words, prediction.history)
        while True:
            candidates, withheld = [], False
            for place in (places := best(probs, wanted)):
                word = span[place] if place < len(span) else own[place - len(span)]
                if (manners and not manners.allows(self._words.token(word))) or (
                    scripts and not scripts.allow(word, prediction.orders.item(word))
                ):
                    withheld = True
                elif (
                    self._is_offered(word)
                    and not self._adds_nothing(prediction, word, typed, prefix)
                    and self._completes(prediction, cursor, word)
                ):
                    prob = probs.item(place)
                    candidates.append(
                        Candidate((word,), prob, prob * self._capital_fit(prediction, prefix, word))
                    )
            if (
                len(candidates) >= k
                or len(places) < wanted
                or (withheld and wanted > k + MOST_WITHHELD)
            ):
                return _best(candidates, k), float(probs.sum()) if prefix else 1.0, withheld
            wanted *= 3

    def _own_words(self, prediction: Prediction, prefix: str) -> list[int]:
        return [
            word for word in self._words.own_with_prefix(prefix) if word < len(prediction.probs)
        ]

    def _adds_nothing(self, prediction: Prediction, word: int, typed: str, prefix: str) -> bool:
        """The very word that was typed is worth offering only for a capital that it lacks."""
        if self._words.token(word) != typed:
            return False
        return not prefix.islower() or self._words.form(word, prediction.history).islower()

    def _phrases(
        self, prediction: Prediction, first: Candidate, displaced: float, alone: bool
    ) -> list[Candidate]:
        """The likeliest way on from the best word, while it beats the word it displaces."""
        phrases: list[Candidate] = []
        ids, chance = first.ids, 1.0
        while len(ids) < _LONGEST_PHRASE and first.score * chance * _SURE > displaced:
            prediction = self.after(prediction, ids[-1])
            word = prediction.likeliest
            chance *= prediction.probs.item(word)
            ids += (word,)
            text = " ".join(map(self._words.token, ids))
            if chance < _LEAST_CHANCE or not self._is_offered(word) or self._is_blocked(text):
                break
            # A sure phrase goes before its first word; any other is worth only what it adds.
            sure = chance > _SURE
            score = first.score * (len(ids) if sure else chance)
            if sure or not alone:
                phrases.append(Candidate(ids, first.prob * chance, score, "phrase"))
            if chance < _LEADING:
                break
        return phrases[-_MOST_PHRASES:]

    def _may_be_a_typo(self, prefix: str, candidates: list[Candidate]) -> bool:
        if len(prefix) < _SHORTEST_TYPO or not prefix.isalpha():
            return False
        return (not candidates or candidates[0].prob < _LITTLE) and self._words.closed.id_of(
            prefix
        ) < 0

    def _with_apostrophe(self, prediction: Prediction, prefix: str) -> list[Candidate]:
        """`dont` and `im` are typos however much else they match."""
        vocabulary, typed = self._words.closed, prefix.lower()
        if len(typed) < 2 or not vocabulary.tokenizer.folds_case or vocabulary.find(typed) >= 0:
            return []
        words = {vocabulary.find(f"{typed[:cut]}'{typed[cut:]}") for cut in (-1, -2)}
        return [
            Candidate((word,), prob, prob * _APOSTROPHE_DROPPED, "correction")
            for word in words
            if word >= 0
            and (prob := prediction.probs.item(word)) > _LITTLE
            and self._is_offered(word)
        ]

    def _corrections(self, prediction: Prediction, cursor: Cursor) -> list[Candidate]:
        fold = self._words.closed.fold
        typed = fold(cursor.prefix)
        meant = self._prefixes.meant_by(typed) | {typed: _WRONG_ACCENT}
        typos = [
            (meant[each], span.start + place)
            for each, span in self._prefixes.spans(meant).items()
            for place in best(prediction.probs[span.start : span.stop], 3)
        ]
        for word in self._own_words(prediction, typed[0]):
            folded = fold(self._words.token(word))
            typos += [(meant.get(folded[: len(typed) + more], 0.0), word) for more in (-1, 0, 1)]
        return [
            Candidate((word,), prob, prob * chance, "correction")
            for word, chance in {word: chance for chance, word in sorted(typos)}.items()
            if (prob := prediction.probs.item(word)) * chance
            and self._is_offered(word)
            and not self._completes(prediction, cursor, word)
        ]


def _is_named(prediction: Prediction, prefix: str) -> bool:
    return prefix[:1].isupper() and prediction.history[-1:].tolist() != [START_ID]


def _best(candidates: list[Candidate], k: int) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)[:k]
