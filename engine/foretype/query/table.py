"""The textbook's bigram grid: a row for each first word, and a column for each second."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from foretype.errors import OptionError, require, require_no_table
from foretype.lm.base import LanguageModel
from foretype.ngram.model import NGramModel
from foretype.results import html_table
from foretype.text.tokenizers.base import Tokenizer
from foretype.text.vocabulary import END_ID, SPECIALS, START_ID, UNKNOWN_ID

SHOWN = ("counts", "probabilities", "reconstituted")
_MOST_WORDS = 200
_MARKERS = re.compile(rf" ?({'|'.join(SPECIALS)}) ?")


@dataclass(frozen=True, slots=True)
class Table:
    """`values[i][j]` is for `words[i]` followed by `words[j]`."""

    words: list[str]
    values: list[list[float]]
    show: str  # one of SHOWN
    method: str
    totals: list[int] | None  # how often each word was a context, where the model has counts
    vocab_size: int  # V
    unknown: list[str]  # the words that stand for <unk>

    @property
    def rows(self) -> list[dict[str, str | float]]:
        return [
            {"first word": word, **dict(zip(self.words, values, strict=True))}
            for word, values in zip(self.words, self.values, strict=True)
        ]

    def _repr_html_(self) -> str:
        rows = (row.values() for row in self.rows)
        return html_table(f"{self.show}, {self.method}", ["", *self.words], rows)


def bigram_of(model: LanguageModel) -> LanguageModel:
    """An n-gram's counts, estimated again at order 2. Any other model is asked as it is."""
    require(model.order > 1, f"{model.name} has order 1, so it holds no bigrams. Use --order 2.")
    has_counts = isinstance(model, NGramModel) and model.levels[0].occurrences is not None
    return model.reestimate(2) if has_counts else model


def table(model: LanguageModel, words: str | Iterable[object], show: str) -> Table:
    require(show in SHOWN, f"A table can't show {show!r}. Choose from {', '.join(SHOWN)}.")
    require_no_table(words)
    vocabulary = model.vocabulary
    tokens = _tokens(vocabulary.tokenizer, words) if isinstance(words, str) else map(str, words)
    distinct: dict[str, str] = {}
    for token in tokens:
        distinct.setdefault(vocabulary.tokenizer.normalise(token), token)
    labels = list(distinct.values())
    require(labels, "Give some words for the table, such as: i want to eat.")
    require(
        len(labels) <= _MOST_WORDS,
        f"A table holds up to {_MOST_WORDS} different words, not {len(labels):,}.",
    )
    found = [vocabulary.id_of(word) for word in labels]
    ids = [max(word, UNKNOWN_ID) for word in found]
    totals = _context_counts(model, ids)
    values: list[list[float]]
    if show == "probabilities":
        values = _probabilities(model, ids)
    elif totals is None:
        raise OptionError(f"{model.name} holds no counts. Use --show probabilities.")
    elif show == "counts":
        followers = (model.counts.after([first]) or {} for first in ids)
        values = [[counts.get(second, 0) for second in ids] for counts in followers]
    else:  # c*(h w) = P(w | h) × C(h)
        rows = zip(_probabilities(model, ids), totals, strict=True)
        values = [[prob * total for prob in row] for row, total in rows]
    unknown = [label for label, word in zip(labels, found, strict=True) if word < 0]
    return Table(labels, values, show, model.method, totals, vocabulary.size - 1, unknown)


def _tokens(tokenizer: Tokenizer, text: str) -> Iterable[str]:
    """The text's tokens, among which markers stand for themselves."""
    for piece in _MARKERS.split(text):
        if piece in SPECIALS:
            yield piece
        else:
            yield from (token.text for found in tokenizer.sentences(piece) for token in found)


def _probabilities(model: LanguageModel, ids: list[int]) -> list[list[float]]:
    words = range(model.vocabulary.size)
    return [model.next_distribution([first]).over(words)[ids].tolist() for first in ids]


def _context_counts(model: LanguageModel, ids: list[int]) -> list[int] | None:
    """From the unigram counts, which pruning leaves whole."""
    if (counts := model.counts.after([])) is None:
        return None
    counts |= {START_ID: counts.get(END_ID, 0), END_ID: 0}
    return [counts.get(word, 0) for word in ids]
