"""Answers "why this number?" from the calculation that gives it, and draws the bigram grid."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from foretype.errors import OptionError, require, require_no_table, require_whole
from foretype.lm.base import LanguageModel
from foretype.manners.rule import MOST_WITHHELD, OwnWriting, manners_after
from foretype.ngram.model import NGramModel
from foretype.query.context import Context
from foretype.query.scoring import marked_tokens, score_tokens
from foretype.results import Token, html_table
from foretype.results.explanations import Explanation, Follower
from foretype.support.arrays import Ints, best
from foretype.text.tokenizers.base import START, Tokenizer
from foretype.text.vocabulary import END_ID, SPECIALS, START_ID, UNKNOWN_ID

_FOLLOWERS = 10
SHOWN = ("counts", "probabilities", "reconstituted")
_MOST_WORDS = 200
_MARKERS = re.compile(rf" ?({'|'.join(SPECIALS)}) ?")


def explain(context: Context, text: str, index: int | None, before: str = "") -> Explanation:
    with context.current():
        sentences = marked_tokens(context.tokenizer, text)
        which, place = _locate(sentences, index)
        sentence = sentences[which]
        earlier = "\n\n".join([before, text[: sentence[0].start]])
        chain, stream = score_tokens(context, [sentence], earlier)
        ids = stream[: len(stream) - len(sentence) + place + 1]
        if chain.tokens[place].unknown:
            ids[-1] = UNKNOWN_ID
        steps, parts, _ = context.model.breakdown(ids)
        padding = context.model.order - 1
        padded = [START] * padding + [token.token for token in chain.tokens]
        written = f"{before}\n\n{text}"
        alone = _may_show(context, [], written)
        here = _may_show(context, padded[: padding + place], written)
        return Explanation(
            token=chain.tokens[place].token,
            prob=steps[-1].prob if steps else sum(part.weight * part.prob for part in parts),
            method=context.model.method,
            padded=padded,
            position=padding + place,
            context=tuple(padded[place : place + padding]),
            steps=list(steps),
            parts=[replace(part, classmates=[*filter(alone, part.classmates)]) for part in parts],
            chain=chain,
            followers=_followers(context, ids[:-1], _FOLLOWERS, here),
        )


def _locate(sentences: Sequence[Sequence[Token]], index: int | None) -> tuple[int, int]:
    """The sentence of the token at an index, and its place there."""
    total = sum(map(len, sentences))
    require(total, "There is no token to explain. Give some text.")
    place = total - 2 if index is None else index
    require(-total <= place < total, f"There is no token {index}: the text has {total}.")
    place, which = place % total, 0
    while place >= len(sentences[which]):
        place -= len(sentences[which])
        which += 1
    return which, place


def followers(context: Context, tokens: Iterable[object], k: int, polite: bool) -> list[Follower]:
    require_whole("k", k, 1)
    words = _listed(tokens)
    with context.current():
        may_show = _may_show(context, words, context.tokenizer.separator.join(words))
        return _followers(
            context, history_of(context, words), k, may_show if polite else lambda _: True
        )


def history_of(context: Context, tokens: Iterable[object]) -> Ints:
    return context.stream("", context.context_ids(_listed(tokens)))


def _listed(tokens: Iterable[object]) -> list[str]:
    require(not isinstance(tokens, str), "A context is a list of tokens, such as ['I', 'am'].")
    require_no_table(tokens)
    return list(map(str, tokens))


def _may_show(context: Context, before: Sequence[str], text: str) -> Callable[[str], bool]:
    """Whether a word that the user did not ask about may be listed after these tokens."""
    manners = manners_after(OwnWriting(context.vocabulary, text, context.remembered), before)
    return lambda form: manners.allows([form])


def _followers(
    context: Context, history: Ints, k: int, may_show: Callable[[str], bool]
) -> list[Follower]:
    probs = context.model.next_distribution(history).over(range(context.size))
    probs[:END_ID] = 0
    counts = context.counts_after(history)
    withheld = MOST_WITHHELD if context.vocabulary.polite else 0
    shown = (
        word
        for word in best(probs, 2 * k + withheld)
        if not context.holds_forgotten([context.token(word)]) and may_show(context.form(word))
    )
    return [
        Follower(
            context.form(word), probs.item(word), None if counts is None else counts.get(word, 0)
        )
        for word in islice(shown, k)
    ]


# The textbook's grid: a row for each first word, and a column for each second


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
