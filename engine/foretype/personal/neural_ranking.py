"""Makes one list from the network's guesses and the counts' own suggestions."""

import re
from collections import defaultdict
from typing import NamedTuple

from foretype.manners.lists import is_offensive
from foretype.manners.rule import manners_at
from foretype.neural.guessing import Expectation
from foretype.neural.lookahead import Guess, is_phrase
from foretype.neural.pieces import MARKS
from foretype.personal.context import PersonalContext
from foretype.personal.model import PersonalModel
from foretype.query.completing import completes
from foretype.query.context import Kind
from foretype.query.suggestions import write_choices
from foretype.results import Suggestion

_TOKEN = re.compile(rf"[^ {MARKS}]+|[{MARKS}]")
_NEW_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_MOST_PHRASES = 2
# A phrase goes before its first word if the rest is this likely. Once the word is begun, a wrong
# phrase would stay in its way for every later letter, so it must be surer.
_SURE, _SURE_WHEN_BEGUN = 0.5, 0.85
_LEAST_CHANCE = 0.08  # that the rest of a phrase follows its first word
_LEAST_NEW_WORD = 1e-7  # a word that only the network knows is otherwise too often made up
_FAR_LIKELIER = 20
_TYPO_IN_A_NAME = 0.005
_SHORTEST_STEM = 4  # letters


class _Candidate(NamedTuple):
    forms: tuple[str, ...]
    prob: float
    score: float
    kind: Kind


def _is_a_fragment(word: Guess, guesses: list[Guess]) -> bool:
    """As `isn` is, beside a far likelier `isn't`."""
    likelier = (each.text for each in guesses if each.prob > _FAR_LIKELIER * word.prob)
    return any(text.startswith(word.text) and not is_phrase(text) for text in likelier)


class NeuralRanker:
    """For one text. Use it inside `context.current()`."""

    def __init__(
        self, personal: PersonalModel, context: PersonalContext, text: str, k: int
    ) -> None:
        self._personal, self._context, self._text, self._k = personal, context, text, k
        self.counts = context.rank(text, k)
        self._cursor, self._choices = self.counts.cursor, self.counts.choices
        self._prediction = context.prediction(text)
        self._token = context.tokenizer.normalise
        self._before = [*map(self._token, self._cursor.words())]
        # A model of the user's own choosing is not censored, but what the network adds to it is.
        self._manners = manners_at(
            context.vocabulary, text, self._cursor, personal.remembers, polite=True
        )

    def rank(self, expected: Expectation) -> list[Suggestion]:
        own = [_Candidate(tuple(forms), p, p, kind) for forms, p, _, kind in self._choices]
        words, spelled = self._words(expected)
        candidates = [*words.values(), *self._phrases(expected.guesses, words, spelled)]
        candidates += [
            each._replace(score=each.prob * _TYPO_IN_A_NAME)
            for each in own
            if each.kind == "correction"
        ]
        ranked = sorted(candidates, key=lambda each: (-each.score, -len(each.forms)))
        for place, each in enumerate(own):
            if self._keeps_its_place(each):
                ranked = [other for other in ranked if self._key(other) != self._key(each)]
                ranked.insert(place, each)
        counts_offer = {*map(self._key, own)}
        forms = [each.forms for each in ranked[: self._k]]
        texts = write_choices(self._context.vocabulary, self._text, self._cursor, forms)
        return [
            Suggestion(
                shown,
                self._cursor.start,
                each.prob,
                self._order(each.forms[0]),
                each.kind,
                neural=self._key(each) not in counts_offer,
            )
            for each, shown in zip(ranked, texts, strict=False)
        ]

    def _keeps_its_place(self, own: _Candidate) -> bool:
        """The network can't see past a typo, and has not read what the user often writes."""
        if own.kind == "correction":
            return self._cursor.prefix.islower() or not self._cursor.tokens
        return len(own.forms) > 2 and self._personal.remembers(self._key(own))

    def _words(self, expected: Expectation) -> tuple[dict[str, _Candidate], dict[str, float]]:
        """Each token that may be offered, and the network's probability for each spelling."""
        guesses = sorted(expected.guesses, key=lambda guess: -guess.prob)
        spellings: dict[str, list[Guess]] = defaultdict(list)
        for guess in guesses:
            if not is_phrase(guess.text):
                spellings[self._token(guess.text)].append(guess)
        withheld = {
            token: found[0].prob
            for token, found in spellings.items()
            if is_offensive(token) or self._personal.store.is_blocked(token)
        }
        words = {}
        for token, found in spellings.items():
            word, form = self._id(token), self._form(token, found[0].text)
            is_sound = word >= 0 or (
                self._is_a_sound_new_word(found[0], withheld)
                and not _is_a_fragment(found[0], guesses)
            )
            if is_sound and self._is_offered(form):
                counted = self._prediction.probs.item(word) if word >= 0 else 0.0
                neural = sum(guess.prob for guess in found)
                prob = min(expected.weight * neural + (1 - expected.weight) * counted, 1.0)
                words[token] = _Candidate((form,), prob, prob, "word")
        return words, {token: sum(g.prob for g in found) for token, found in spellings.items()}

    def _form(self, token: str, guessed: str) -> str:
        """The network chooses capitals, but it would follow `mon` with `monday`."""
        if (word := self._id(token)) < 0 or not self._cursor.prefix:
            return guessed
        has_one_form = guessed.islower() and not self._context.vocabulary.speller.varies(token)
        if has_one_form or not self._before:
            return self._context.words.form(word, self._prediction.history)
        return guessed

    def _is_offered(self, form: str) -> bool:
        prefix, token = self._cursor.prefix, self._token(form)
        adds_nothing = token == self._token(prefix) and (form.islower() or not prefix.islower())
        return (
            not adds_nothing
            and completes(self._context.vocabulary, self._cursor, form)
            and self._may_follow([token])
        )

    def _is_a_sound_new_word(self, guess: Guess, withheld: dict[str, float]) -> bool:
        """The network would go on with a typo, or begin, build on or vary a withheld word."""
        token = self._token(guess.text)
        mistyped = any(kind == "correction" for *_, kind in self._choices) and guess.text.islower()
        cuts = range(_SHORTEST_STEM, len(token))
        stems = (stem for cut in cuts for stem in (token[:cut], token[-cut:]))
        return (
            guess.scored
            and guess.prob > max([_LEAST_NEW_WORD, *withheld.values()])
            and not mistyped
            and bool(_NEW_WORD.fullmatch(token))
            and not any(map(is_offensive, stems))
            and not any(each.startswith(token) for each in withheld)
            and not is_offensive(self._token(self._cursor.prefix))
        )

    def _phrases(
        self, guesses: list[Guess], words: dict[str, _Candidate], neural: dict[str, float]
    ) -> list[_Candidate]:
        sure = _SURE_WHEN_BEGUN if self._cursor.prefix else _SURE
        phrases = {}
        for guess in sorted(guesses, key=lambda guess: guess.prob):
            forms = _TOKEN.findall(guess.text)
            tokens = tuple(map(self._token, forms))
            if not is_phrase(guess.text) or not (first := words.get(tokens[0])):
                continue
            chance = min(guess.prob / (neural[tokens[0]] or 1.0), 1.0)
            known = all(self._id(token) >= 0 for token in tokens[1:])
            if chance > _LEAST_CHANCE and known and self._may_follow(list(tokens)):
                score = first.score if chance > sure else first.score * chance
                whole = (*first.forms, *forms[1:])
                phrases[tokens] = _Candidate(whole, first.prob * chance, score, "phrase")
        ranked = sorted(phrases.values(), key=lambda each: (-each.score, -len(each.forms)))
        return ranked[:_MOST_PHRASES]

    def _may_follow(self, tokens: list[str]) -> bool:
        """By the manners rule, and without completing a forgotten word or phrase."""
        line = self._before[-2:] + tokens
        ends = range(len(line) - len(tokens) + 1, len(line) + 1)
        runs = (" ".join(line[start:end]) for end in ends for start in range(end))
        return self._manners.allows(tokens, self._cursor.prefix) and not any(
            map(self._personal.store.is_blocked, runs)
        )

    def _id(self, token: str) -> int:
        word = self._context.words.find(token)
        return word if word < len(self._prediction.probs) else -1

    def _key(self, candidate: _Candidate) -> tuple[str, ...]:
        return tuple(map(self._token, candidate.forms))

    def _order(self, form: str) -> int:
        word = self._id(self._token(form))
        return self._prediction.orders.item(word) if word >= 0 else 1
