"""From text to a model: read, choose the vocabulary, count, estimate."""

from pathlib import Path

import regex

from foretype.errors import SourceError, require
from foretype.formats.sniffing import format_by_name
from foretype.mixture import MIXTURE
from foretype.model import Model
from foretype.ngram.smoothing import (
    WITH_PARAMETER,
    Additive,
    KneserNey,
    check_order,
    smoothing_named,
)
from foretype.pipeline.methods import check_smoothing
from foretype.pipeline.training_text import TrainingText, choose_vocabulary
from foretype.pipeline.tuning import tuned
from foretype.results import Parameter, Progress, Report, silent
from foretype.support.capacity import check_fits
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
    prune: int = 0,
    tune: Source | None = None,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> Model:
    """Trains on a path, a corpus name, an iterable of texts or an iterable of token lists.

    The tokenizer is `words`, except that token lists are taken as they stand. Without a
    `language`, abbreviations and the like are learned from the start of the text alone.
    """
    check_order(order)
    check_smoothing(smoothing)
    mixture = smoothing == MIXTURE
    method = smoothing_named(KneserNey.name if mixture else smoothing, parameter)
    require(isinstance(prune, int) and prune >= 0, f"prune must be 0 or more, not {prune!r}.")
    require(
        not (prune and isinstance(method, Additive)),
        f"{smoothing} can't be pruned: it has no lower orders.",
    )
    require(not (prune and mixture), "A mixture can't be pruned. Use --min-count or --vocab-size.")
    require(
        tune is None or mixture or (method.default and parameter is None),
        f"{smoothing} has nothing left to tune. Tuning suits mixture, {WITH_PARAMETER}.",
    )
    reading = ReadOptions(encoding, field, report=report)
    reader = LanguageReader(source, reading)
    for corpus in reader.corpora:
        if format_by_name(Path(corpus.name)) == "arpa":
            raise SourceError(f"{corpus.name} is a model, not a text. Open it with -m, or load().")
    tuning = None if tune is None else SourceReader(tune, reading)
    check_fits(reader.size // _BYTES_PER_TOKEN, order, mixture)
    try:
        rules = reader.tokenizer(tokenizer, language)
        stream = reader.stream(rules)
        check_fits(len(stream.ids), order, mixture)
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
            # The pruned counts could not be weighed again, so tuning comes first.
            model = tuned(text.ngram(order, method, report=report), held_out)
            return Model(text.ngram(order, model.smoothing, prune, report) if prune else model)
        return Model(text.ngram(order, method, prune, report))
    except MemoryError:
        raise SourceError("Memory ran out. Use a lower --order, or less text.") from None


def _is_unspaced(vocabulary: Vocabulary) -> bool:
    """Chinese, Japanese or Thai, whose "words" come out as whole clauses."""
    sample = vocabulary.tokens[FIRST_WORD :: vocabulary.size // 200 + 1]
    clauses = [word for word in sample if len(word) > 5 and _UNSPACED.match(word)]
    return 3 * len(clauses) > len(sample)
