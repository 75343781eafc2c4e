"""A prompt, and how sampled ids are written after it."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.query.context import Context, history_at
from foretype.query.sampling.balancing import MARKS, balanced
from foretype.query.scoring import end_after, score_tokens
from foretype.query.suggestions import written
from foretype.results import Score, Sentence, Token
from foretype.support.arrays import Ints, ranges
from foretype.text.cursor import read_cursor
from foretype.text.spelling import with_first_capital
from foretype.text.vocabulary import END_ID, START_ID

_WHOLE_SENTENCE = 1000  # tokens


class Prompt:
    def __init__(self, model: LanguageModel, text: str) -> None:
        self.model, self.text = model, text
        self.cursor = read_cursor(model.vocabulary.tokenizer, text, _WHOLE_SENTENCE, complete=False)
        self.history = history_at(model.vocabulary, self.cursor)
        self._before = [model.vocabulary.tokenizer.normalise(word) for word in self.cursor.words()]
        self._open = not MARKS.isdisjoint(self._before)

    @cached_property
    def blank(self) -> "Prompt":
        """The prompt of a paragraph's later sentences."""
        return Prompt(self.model, "")

    def forms(self, ids: Sequence[int] | Ints) -> Sequence[str]:
        return tuple(self.model.vocabulary.forms.take(np.asarray(ids, np.intp)).tolist())

    def mended(self, forms: Sequence[str]) -> Sequence[str]:
        """The same object if its quotes and brackets are in pairs, else a mended copy."""
        if not self.model.vocabulary.tokenizer.prose or (
            not self._open and MARKS.isdisjoint(forms)
        ):
            return forms
        mended = balanced(forms, self._before)
        return forms if mended == list(forms) else mended

    def write(self, forms: Sequence[str]) -> str:
        tokenizer = self.model.vocabulary.tokenizer
        if not forms:
            return self.text
        if self.text:
            return self.text + written(tokenizer, self.text, self.cursor, forms)
        return tokenizer.write(with_first_capital(forms) if tokenizer.folds_case else forms)

    def has_stop(self, forms: Sequence[str]) -> bool:
        tokenizer = self.model.vocabulary.tokenizer
        return bool(forms and tokenizer.edges(tokenizer.write(forms).rpartition(" ")[2])[1])

    def sentence(
        self, parts: Sequence[Sequence[str]], recited: bool | None, seed: int, ended: bool = True
    ) -> Sentence:
        """The prompt with the forms that finish its sentence, and any sentences after that."""
        text = self.write(parts[0])
        for before, forms in pairwise(parts):
            # A sentence without a stop needs a line of its own, or it would run into the next.
            text += (" " if self.has_stop(before) else "\n") + self.blank.write(forms)
        return Sentence(text, recited, seed, partial(self._score, text, parts, ended))

    def _score(self, text: str, parts: Sequence[Sequence[str]], ended: bool) -> Score:
        """Scores the tokens that were drawn, which reading the text again might cut otherwise."""
        sentences = []
        tokens, place = list(self.cursor.tokens), len(self.text)
        for forms in parts:
            for form in forms:
                shown = self.model.vocabulary.tokenizer.write([form])
                while text[place] in " \n" and not text.startswith(shown, place):
                    place += 1
                end = place + len(shown)
                shown = text[place:end]
                tokens.append(Token(shown if shown.lower() == form.lower() else form, place, end))
                place = end
            sentences.append([*tokens, end_after(tokens)] if ended else tokens)
            tokens = []
        return score_tokens(Context(self.model), sentences)[0]

    def _frame(self, words: Ints, lengths: Ints) -> Ints:
        """A stream of whole sentences, from ways to finish this one that are laid end to end."""
        given = [START_ID, *self.history[1:]]
        ends = (lengths + len(given) + 1).cumsum() - 1
        ids = np.full(ends[-1] + 1, END_ID)
        ids[np.add.outer(ends - lengths, np.arange(-len(given), 0))] = given
        ids[ranges(ends - lengths, lengths)] = words
        return ids

    def recited(self, words: Ints, lengths: Ints) -> Sequence[bool | None]:
        marks = self.model.counts.recognise(self._frame(words, lengths), partly=True)
        return [None] * len(lengths) if marks is None else list(marks.tolist())
