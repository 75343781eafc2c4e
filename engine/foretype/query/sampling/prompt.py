"""A prompt, and how sampled ids are written after it."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import chain, pairwise, repeat

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.query.context import Context, history_at
from foretype.query.sampling.balancing import MARKS, balanced
from foretype.query.scoring import end_after, score_tokens
from foretype.query.suggestions import known_gap
from foretype.results import Score, Sentence, Token
from foretype.support.arrays import Ints, ranges
from foretype.text.cursor import read_cursor
from foretype.text.habits import last_apostrophe, with_apostrophe
from foretype.text.spelling.contexts import compact
from foretype.text.spelling.speller import Strings, joined
from foretype.text.tokenizers.base import GAPS
from foretype.text.vocabulary import END_ID, START_ID

_WHOLE_SENTENCE = 1000  # tokens

Written = tuple[Sequence[str], str]  # the forms that finish a sentence, and its whole text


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

    def _spell(self, forms: list[str], ids: Ints, lengths: Ints) -> tuple[Ints, Strings]:
        """Gaps and spellings for ways to finish this sentence, which are laid end to end."""
        vocabulary, given = self.model.vocabulary, len(self._before)
        starts = (lengths + given).cumsum() - lengths - given
        own = ranges(starts + given, lengths)
        framed = np.empty(len(ids) + given * len(lengths), np.intp)
        framed[np.add.outer(starts, np.arange(given))] = len(forms) + np.arange(given)
        framed[own] = ids
        first = np.zeros(len(framed), bool)
        first[starts[lengths + given > 0]] = True
        gaps, spelled = vocabulary.speller.spell(
            vocabulary.tokenizer, [*forms, *self._before], framed, first
        )
        if (gap := known_gap(vocabulary, self.text, self.cursor)) is not None:
            gaps[(starts + given)[lengths > 0]] = GAPS.index(gap)
        return gaps[own], spelled[own]

    def _texts(self, forms: list[str], ids: Ints, lengths: Ints) -> list[str]:
        texts = joined(*self._spell(forms, ids, lengths), lengths)
        if not self.text:
            return texts
        folds_case = self.model.vocabulary.tokenizer.folds_case
        apostrophe = last_apostrophe(self.text) if folds_case else None
        return [self.text + with_apostrophe(text, apostrophe) for text in texts]

    def write_drawn(self, words: Ints, lengths: Ints) -> list[str]:
        """The prompt with each of its endings, whose ids are laid end to end."""
        used, ids = compact(words, self.model.vocabulary.size)
        return self._texts(list(self.forms(used)), ids, lengths)

    def write(self, forms: Sequence[str]) -> str:
        return self._texts(list(forms), np.arange(len(forms)), np.array([len(forms)]))[0]

    def has_stop(self, forms: Sequence[str]) -> bool:
        tokenizer = self.model.vocabulary.tokenizer
        return bool(forms and tokenizer.edges(tokenizer.write(forms).rpartition(" ")[2])[1])

    def sentence(
        self, parts: Sequence[Written], recited: bool | None, seed: int, ended: bool = True
    ) -> Sentence:
        """This prompt's sentence, and any sentences after it."""
        text = parts[0][1]
        if len(parts) > 1:
            for (before, _), (_, following) in pairwise(parts):
                # A sentence without a stop needs a line of its own, or it would run into the next.
                text += (" " if self.has_stop(before) else "\n") + following
        return Sentence(text, recited, seed, partial(self._score, text, parts, ended))

    def _score(self, text: str, parts: Sequence[Written], ended: bool) -> Score:
        """Scores the tokens that were drawn, which reading the text again might cut otherwise."""
        normalise = self.model.vocabulary.tokenizer.normalise
        sentences = []
        tokens, place = list(self.cursor.tokens), len(self.text)
        for prompt, (forms, _) in zip(chain([self], repeat(self.blank)), parts, strict=False):
            spelled = prompt._spell(list(forms), np.arange(len(forms)), np.array([len(forms)]))
            for form, gap, spelling in zip(forms, *spelled, strict=True):
                start = place + len(GAPS[gap])
                place = start + len(spelling)
                shown = text[start:place]
                same = normalise(shown) == normalise(form)
                tokens.append(Token(shown if same else form, start, place))
            sentences.append([*tokens, end_after(tokens)] if ended else tokens)
            tokens, place = [], place + 1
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
