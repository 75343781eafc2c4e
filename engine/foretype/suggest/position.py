"""The place at which a word is being typed, and the one rule for what may be offered there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from foretype.manners.rule import OwnWriting, manners_at
from foretype.results import Suggestion
from foretype.suggest.casing import Casing
from foretype.suggest.prediction import Prediction
from foretype.suggest.tuning import TUNING, spelling_prob
from foretype.support.arrays import Floats
from foretype.text.cursor import Cursor, known_gap
from foretype.text.language import script_of
from foretype.text.tokenizers.prose import is_word
from foretype.text.vocabulary import FIRST_WORD

_SCRIPT_TOKENS = 8  # that are searched for the script
_LANGUAGE_TOKENS = 40
_SCRIPT_WORDS = 2  # so that one borrowed name does not change it


@dataclass(slots=True)
class Candidate:
    """Some words by their ids or, where a source has spelled them itself, as `text`."""

    ids: tuple[int, ...]
    prob: float  # P(words | context)
    weight: float  # P(words | context) × P(what was typed | words), the share of `confidence`
    score: float  # the weight, scaled by the keys at stake
    kind: Literal["word", "phrase", "correction"] = "word"
    text: str = ""
    kept: int = 0  # typed characters that stay before it, or less than 0 if it takes earlier ones
    verbatim: bool = False  # the user's own text, whose capitals stay as they are
    included: float = 0.0  # how much of `Matches.total` its weight stands for
    is_clear: bool = False  # a correction that leaves little doubt of what was meant


def falling(candidate: Candidate) -> float:
    """The key that sorts candidates best first."""
    return -candidate.score


# A source is given the position, the letters typed, what earlier sources found, and k.
# It gives its candidates by falling score, or by falling `included` where that bounds the score,
# and is left once no later one could be among its best k.
Proposer = Callable[["Position", str, Sequence[Candidate], int], Iterable[Candidate]]


class Matches(NamedTuple):
    """The words that begin with some letters: a range of the model's, and then the user's own."""

    typed: str
    span: range
    own: list[int]
    probs: Floats
    total: float  # P(the letters | context), with the words that no one knows

    def word(self, place: int) -> int:
        return self.span[place] if place < len(self.span) else self.own[place - len(self.span)]


class Position:
    """The place of a word in a text. It is built once, and each key changes only the letters.

    `polite` says whether manners apply, or is None to leave that to the model. `guessed` has a
    network's spellings, by id.
    """

    def __init__(
        self,
        prediction: Prediction,
        head: str,
        cursor: Cursor,
        polite: bool | None,
        guessed: Mapping[int, str] | None = None,
    ) -> None:
        self.prediction, self.head, self.cursor = prediction, head, cursor
        self.context = prediction.context
        self.vocabulary, self.tokenizer = self.context.vocabulary, self.context.tokenizer
        self.casing = Casing(prediction, head, cursor, guessed)
        self.polite = polite
        self.manners = manners_at(self.vocabulary, head, cursor, self.context.remembered, polite)
        self._matches: Matches | None = None
        self.previous: int = prediction.history.item(-1) if len(prediction.history) else -1

    @cached_property
    def gap(self) -> str | None:
        """What goes before a word that is not begun, or None if that depends on the word."""
        return known_gap(self.tokenizer, self.head, self.cursor)

    @property
    def space(self) -> str:
        """What goes before an ordinary word that is not begun."""
        return self.tokenizer.separator if self.gap is None else self.gap

    def tokens_of(self, candidate: Candidate) -> list[str]:
        if not candidate.text:
            return [*map(self.context.token, candidate.ids)]
        sentences = self.tokenizer.sentences(candidate.text)
        return self.tokenizer.normalise_all([token.text for each in sentences for token in each])

    def allows(self, candidate: Candidate, typed: str) -> bool:
        """Whether a candidate may be offered."""
        tokens, context = self.tokens_of(candidate), self.context
        if candidate.kind == "phrase" and self.manners.guarded:
            return False
        if candidate.verbatim:
            is_learned = candidate.kind == "phrase"
            return not context.holds_forgotten(tokens) and not (
                is_learned and any(map(self.is_misspelling, map(context.find, tokens)))
            )
        if min(candidate.ids, default=FIRST_WORD) < FIRST_WORD:
            return False
        typed = typed[candidate.kept :]
        if context.personal and not self._suits_a_typist(candidate, tokens, typed):
            return False
        mended = self.manners.mended(typed, tokens[0]) if candidate.is_clear else typed
        if not self.manners.allows(tokens, mended):
            return False
        if not typed or candidate.kind == "correction":
            return True
        return self.casing.completes(self.first_form(candidate, typed), typed)

    def guesses_a_fact(self, suggestion: Suggestion, typed: str) -> bool:
        """Whether it ends a name or a number as strangers did, and not as the user has."""
        casing = self.casing
        is_name = typed[:1].isupper() and casing.knows_capitals and not casing.opens_sentence
        if not (suggestion.prob and (is_name or typed[:1].isdigit())):
            return False
        word = self.tokenizer.normalise(suggestion.text.partition(" ")[0])
        return not OwnWriting(self.vocabulary, self.head, self.context.remembered).holds([word])

    def first_form(self, candidate: Candidate, typed: str) -> str:
        return candidate.text or self.casing.form(candidate.ids[0], typed)

    def _suits_a_typist(self, candidate: Candidate, tokens: list[str], typed: str) -> bool:
        """Whether it adds something, and is no mark, forgotten word, slip or other script."""
        if self.tokenizer.prose and not all(map(is_word, tokens)):
            return False
        if self.context.holds_forgotten(tokens, self._before):
            return False
        if max(candidate.ids, default=0) >= self.vocabulary.size and any(
            map(self.is_misspelling, candidate.ids)
        ):
            return False
        if not typed:
            return self._is_in_script(candidate, tokens[0])
        if len(tokens[0]) > len(typed) or len(tokens) > 1:
            return True
        adds_a_capital = typed.islower() and not self.first_form(candidate, typed).islower()
        return adds_a_capital or tokens[0] != self.tokenizer.normalise(typed)

    def is_misspelling(self, word: int) -> bool:
        """Whether a word of the user's is a likely slip, in a text in the model's language."""
        return (
            word >= self.vocabulary.size
            and not self._is_foreign
            and self.context.is_misspelling(self.casing.form(word, ""), offered=True)
        )

    @cached_property
    def _is_foreign(self) -> bool:
        words = self.prediction.history[-_LANGUAGE_TOKENS:].tolist()
        return self.context.is_foreign(self.casing.form(word, "") for word in words)

    @cached_property
    def _before(self) -> list[str]:
        return self.tokenizer.normalise_all([token.text for token in self.cursor.tokens[-2:]])

    def _is_in_script(self, candidate: Candidate, token: str) -> bool:
        """Whether a word is in the text's script, or else an n-gram has it here."""
        if not self._scripts or not token[0].isalpha() or script_of(token[0]) in self._scripts:
            return True
        # After a mark or an unknown word, a model's pairs say nothing about the script.
        previous = self.previous
        telling = previous < self.vocabulary.size and self.context.token(previous).isalpha()
        return telling and bool(candidate.ids) and self.prediction.order(candidate.ids[0]) > 1

    @cached_property
    def _scripts(self) -> set[str]:
        """The scripts of the sentence's last words. A lone letter may be a symbol, such as α."""
        reach = min(len(self.cursor.tokens) or _SCRIPT_TOKENS, _SCRIPT_TOKENS)
        tokens = map(self.context.token, self.prediction.history[-reach:].tolist())
        fold = self.vocabulary.fold
        words = [token for token in tokens if token[0].isalpha() and len(fold(token)) > 1]
        return {script_of(word[0]) for word in words[-_SCRIPT_WORDS:]}

    def matches(self, typed: str) -> Matches:
        """The words that begin with some letters. Every source of a key asks for them."""
        if (latest := self._matches) and latest.typed == typed:
            return latest
        prediction, size = self.prediction, self.prediction.size
        span = self.vocabulary.span(typed) if typed else range(FIRST_WORD, size)
        own = [word for word in self.context.own_words(typed) if word < size] if typed else []
        probs = prediction.over(span)
        if own:
            probs = np.concatenate([probs, [*map(prediction.prob, own)]])
        # Unknown words begin as the known ones do, and some begin as none of them does.
        unknown = max(prediction.unknown, TUNING.new_word if self.context.personal else 0.0)
        unknown = unknown * len(span) / self.vocabulary.size + spelling_prob(typed)
        total = float(probs.sum()) + unknown if typed else 1 - self._no_word
        self._matches = found = Matches(typed, span, own, probs, total)
        return found

    @cached_property
    def _no_word(self) -> float:
        """P(a full stop, a comma or the like), which a typed space has ruled out."""
        if not (self.context.personal and self.tokenizer.prose and self.gap == ""):
            return 0.0
        return sum(map(self.prediction.prob, self.context.closing_marks))
