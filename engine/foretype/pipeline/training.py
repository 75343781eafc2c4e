"""From text to a model: read, choose the vocabulary, count, estimate."""

from collections.abc import Sequence
from pathlib import Path

import regex

from foretype.errors import SourceError, require
from foretype.formats import format_by_name
from foretype.mixture import MIXTURE
from foretype.model import Model
from foretype.ngram.smoothing import (
    TUNABLE,
    Additive,
    KneserNey,
    check_order,
    smoothing_named,
)
from foretype.pipeline.methods import smoothing_name
from foretype.pipeline.training_text import TrainingText, choose_vocabulary
from foretype.pipeline.tuning import tuned
from foretype.results import Parameter, Progress, Report, silent
from foretype.support.capacity import check_capacity
from foretype.text.language import Languages
from foretype.text.language_learning import LanguageReader
from foretype.text.sources import ReadOptions, Source, SourceReader
from foretype.text.vocabulary import FIRST_WORD, Vocabulary

_BYTES_PER_TOKEN = 7  # generous, so that only a hopeless job is refused before it is read
# Unicode's line breaking classes for ideographs and kana, and for scripts such as Thai and Khmer.
_UNSPACED = regex.compile(r"(?=\p{L})[\p{Line_Break=ID}\p{Line_Break=SA}]")


def train(
    source: Source,
    order: int = 3,
    smoothing: str = KneserNey.name,
    tokenizer: str | None = None,
    *,
    language: Languages | None = None,
    parameter: Parameter | None = None,
    min_count: int = 1,
    vocab_size: int | None = None,
    prune: int | Sequence[int] = 0,
    tune: Source | None = None,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> Model:
    """Trains on a path, a corpus name, an iterable of texts or an iterable of token lists.

    The tokenizer is `words`, except that token lists are taken as they stand. Without a
    `language`, abbreviations and the like are learned from the start of the text alone.
    `prune` is one count for orders 2 and up or, as in KenLM, one for each order from 1.
    """
    check_order(order)
    smoothing = smoothing_name(smoothing)
    mixture = smoothing == MIXTURE
    method = smoothing_named(KneserNey.name if mixture else smoothing, parameter)
    require(not mixture or parameter is None, "A mixture has no parameter.")
    thresholds = _thresholds(prune, order)
    if any(thresholds):
        require(not mixture, "A mixture can't be pruned. Use --min-count or --vocab-size.")
        require(
            not isinstance(method, Additive),
            f"{smoothing} can't be pruned: it has no lower orders.",
        )
    require(
        tune is None or mixture or (method.default and parameter is None),
        f"{smoothing} has nothing left to tune. Tuning suits mixture, {TUNABLE}.",
    )
    reading = ReadOptions(encoding, field, report=report)
    reader = LanguageReader(source, reading)
    for corpus in reader.corpora:
        if format_by_name(Path(corpus.name)) == "arpa":
            raise SourceError(f"{corpus.name} is a model, not a text. Open it with -m, or load().")
    tuning = None if tune is None else SourceReader(tune, reading)
    check_capacity(reader.size // _BYTES_PER_TOKEN, 0, order, mixture)
    try:
        rules = reader.tokenizer(tokenizer, language)
        stream = reader.stream(rules)
        check_capacity(len(stream.ids), len(stream.spellings), order, mixture)
        text = TrainingText(reader.name, *choose_vocabulary(stream, rules, min_count, vocab_size))
        text.vocabulary.private = reader.is_private()
        text.vocabulary.polite = reader.is_everyday
        text.vocabulary.verse = reader.is_verse
        del stream
        if rules.separator and _is_unspaced(text.vocabulary):
            report(
                Progress(
                    "This text seems to have no spaces between words. Try --tokenizer characters."
                )
            )
        held_out = None if tuning is None else tuning.stream(rules)
        if mixture:
            from foretype.pipeline.mixture_training import train_mixture

            return Model(train_mixture(text, order, held_out, report))
        if held_out is not None:
            # Pruned counts could not be weighed again, so tuning has a model of its own.
            method = tuned(text.ngram(order, method, report=report), held_out).smoothing
        return Model(text.ngram(order, method, thresholds, report))
    except MemoryError:
        raise SourceError("Memory ran out. Use a lower --order, or less text.") from None


def _thresholds(prune: int | Sequence[int], order: int) -> list[int]:
    """For each order, the count up to which its n-grams are dropped."""
    given = list(prune) if isinstance(prune, Sequence) else [0, prune]
    require(
        given and all(isinstance(count, int) and count >= 0 for count in given),
        f"prune must be a whole number of 0 or more, or one for each order, not {prune!r}.",
    )
    require(
        given[0] == 0,
        "The first number to prune by is the unigrams', and must be 0. "
        "To drop rare words, use --min-count.",
    )
    require(
        given == sorted(given),
        "The numbers to prune by can't fall as the order rises: an n-gram needs its context.",
    )
    require(
        isinstance(prune, int) or len(given) <= order,
        f"There are {len(given)} numbers to prune by, but the order is {order}.",
    )
    return (given + given[-1:] * order)[:order]


def _is_unspaced(vocabulary: Vocabulary) -> bool:
    """Chinese, Japanese or Thai, whose "words" come out as whole clauses."""
    sample = vocabulary.tokens[FIRST_WORD :: vocabulary.size // 200 + 1]
    clauses = [word for word in sample if len(word) > 5 and _UNSPACED.match(word)]
    return 3 * len(clauses) > len(sample)
