"""A prompt, and how sampled ids are written after it."""

from collections.abc import Callable, Sequence
from dataclasses import InitVar, dataclass
from functools import cached_property, partial
from itertools import chain, pairwise, repeat

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.mixture.model import Mixture
from foretype.ngram.model import NGramModel
from foretype.query.context import Context
from foretype.query.scoring import end_after, score_tokens
from foretype.results import Score, Tabular, Token
from foretype.support.arrays import Flags, Ints, ranges
from foretype.text.case import last_apostrophe, with_apostrophe
from foretype.text.cursor import known_gap, read_cursor
from foretype.text.spelling import Strings, compact, joined
from foretype.text.tokenizers.base import GAPS
from foretype.text.tokenizers.prose import is_word
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID

_WHOLE_SENTENCE = 1000  # tokens

# The ids that finish a sentence, its whole text, and whether it is recited.
Spelled = tuple[Ints, str, bool | None]


@dataclass(frozen=True)
class Sentence(Tabular):
    """A sampled sentence or paragraph. `text` begins with the prompt, as it was given."""

    text: str
    recited: bool | None  # mostly training text; None without a fingerprint
    seed: int
    # Not a field, or pandas would copy the model behind it into each row.
    scorer: InitVar[Callable[[], Score]]

    def __post_init__(self, scorer: Callable[[], Score]) -> None:
        object.__setattr__(self, "_scorer", scorer)

    @cached_property
    def score(self) -> Score:
        scorer: Callable[[], Score] = vars(self)["_scorer"]
        return scorer()


@dataclass(frozen=True)
class Endings:
    """Ways to finish a sentence: their ids laid end to end, so that NumPy has all at once."""

    words: Ints
    lengths: Ints

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> "Endings":
        lengths = np.fromiter(map(len, sentences), np.intp)
        return cls(np.fromiter(chain.from_iterable(sentences), np.intp), lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def rows(self) -> list[Ints]:
        edges = [0, *self.lengths.cumsum().tolist()]
        return [self.words[start:end] for start, end in pairwise(edges)]

    def only(self, sentences: Flags) -> "Endings":
        if sentences.all():
            return self
        return Endings(self.words[sentences.repeat(self.lengths)], self.lengths[sentences])


class Prompt:
    """Its endings are drawn from `model`, which may be one part of the model that scores them."""

    def __init__(
        self, model: LanguageModel, text: str, scorer: LanguageModel | None = None
    ) -> None:
        self.model, self.text, self._scorer = model, text, scorer or model
        self.cursor = read_cursor(model.vocabulary.tokenizer, text, _WHOLE_SENTENCE, complete=False)
        ids = [max(found, UNKNOWN_ID) for found in model.vocabulary.encode(self.cursor.words())]
        self.history = [START_ID, *ids] if self.cursor.whole else ids
        self.tokens = [model.vocabulary.tokenizer.normalise(word) for word in self.cursor.words()]

    def with_longest_counts(self) -> "Prompt":
        """The prompt for a mixture's n-gram of a higher order than the main one, if that knows it.

        Such is the starter text of a default model, whose sentences read best.
        """
        parts = self.model.parts.values() if isinstance(self.model, Mixture) else ()
        for part in parts:
            if isinstance(part, NGramModel) and part.fingerprint and part.order > self.model.order:
                context = np.array(self.history[1 - part.order :])
                if part.token_probs(context).order[-1] == len(context):
                    return Prompt(part, self.text, self.model)
        return self

    def forms(self, ids: Sequence[int] | Ints) -> list[str]:
        return list(self.model.vocabulary.forms.take(np.asarray(ids, np.intp)).tolist())

    @cached_property
    def blank(self) -> "Prompt":
        """The prompt of a paragraph's later sentences."""
        return Prompt(self.model, "", self._scorer) if self.text else self

    def _spell(self, forms: list[str], ids: Ints, lengths: Ints) -> tuple[Ints, Strings]:
        """Gaps and spellings for ways to finish this sentence, which are laid end to end."""
        vocabulary, given = self.model.vocabulary, len(self.tokens)
        starts = (lengths + given).cumsum() - lengths - given
        own = ranges(starts + given, lengths) if given else slice(None)
        framed = np.empty(len(ids) + given * len(lengths), np.intp)
        framed[np.add.outer(starts, np.arange(given))] = len(forms) + np.arange(given)
        framed[own] = ids
        first = np.zeros(len(framed), bool)
        first[starts[lengths + given > 0]] = True
        gaps, spelled = vocabulary.speller.spell(
            vocabulary.tokenizer, [*forms, *self.tokens], framed, first
        )
        if (gap := known_gap(vocabulary.tokenizer, self.text, self.cursor)) is not None:
            gaps[(starts + given)[lengths > 0]] = GAPS.index(gap)
        return gaps[own], spelled[own]

    def texts(self, drawn: Endings) -> list[str]:
        """The prompt with each of its endings."""
        used, ids = compact(drawn.words)
        texts = joined(*self._spell(self.forms(used), ids, drawn.lengths), drawn.lengths)
        if not self.text:
            return texts
        folds_case = self.model.vocabulary.tokenizer.folds_case
        apostrophe = last_apostrophe(self.text) if folds_case else None
        return [self.text + with_apostrophe(text, apostrophe) for text in texts]

    def sentence(self, written: Spelled, seed: int, ended: bool = True) -> Sentence:
        ids, text, recited = written
        return Sentence(text, recited, seed, partial(self.score, text, ended, ids))

    def paragraph(
        self, parts: Sequence[Spelled], separator_after: Callable[[Ints], str], seed: int
    ) -> Sentence:
        """This prompt's sentence, and the sentences after it."""
        _, text, recited = parts[0]
        for (before, _, _), (_, following, _) in pairwise(parts):
            text += separator_after(before) + following
        if recited is not None:
            recited = sum(len(ids) if copied else -len(ids) for ids, _, copied in parts) > 0
        drawn = [ids for ids, _, _ in parts]
        return Sentence(text, recited, seed, partial(self.score, text, True, *drawn))

    def score(self, text: str, ended: bool, *parts: Ints) -> Score:
        """Scores the tokens that were drawn, which reading the text again might cut otherwise."""
        normalise = self.model.vocabulary.tokenizer.normalise
        sentences = []
        tokens, place = list(self.cursor.tokens), len(self.text)
        for prompt, ids in zip(chain([self], repeat(self.blank)), parts, strict=False):
            forms = self.forms(ids)
            spelled = prompt._spell(forms, np.arange(len(forms)), np.array([len(forms)]))
            for form, gap, spelling in zip(forms, *spelled, strict=True):
                start = place + len(GAPS[gap])
                place = start + len(spelling)
                shown = text[start:place]
                same = normalise(shown) == normalise(form)
                tokens.append(Token(shown if same else form, start, place))
            sentences.append([*tokens, end_after(tokens)] if ended else tokens)
            tokens, place = [], place + 1
        return score_tokens(Context(self._scorer), sentences)[0]

    def recited(self, drawn: Endings, partly: bool = True) -> Sequence[bool | None]:
        """Whether each sentence is the corpus's own, wholly or, if `partly`, for the most part."""
        marks = self.model.counts.recognise(_framed(self.history[1:], drawn), partly)
        return [None] * len(drawn) if marks is None else list(marks.tolist())

    def surely_new(self, drawn: Endings) -> Flags:
        """Marks those that are no piece of the corpus, even without the marks at their ends."""
        cores = []
        for row in drawn.rows():
            ids = [*self.history[1:], *row.tolist()]
            words = [at for at, form in enumerate(self.forms(ids)) if is_word(form)]
            cores.append(ids[words[0] : words[-1] + 1] if words else ids)
        return ~self.model.counts.may_contain(_framed([], Endings.of(cores)))


def _framed(before: Sequence[int], drawn: Endings) -> Ints:
    """A stream of whole sentences, each of which starts with the same ids."""
    given, lengths = [START_ID, *before], drawn.lengths
    ends = (lengths + len(given) + 1).cumsum() - 1
    ids = np.full(ends[-1] + 1, END_ID)
    ids[np.add.outer(ends - lengths, np.arange(-len(given), 0))] = given
    ids[ranges(ends - lengths, lengths)] = drawn.words
    return ids
