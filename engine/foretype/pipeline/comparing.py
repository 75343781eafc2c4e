"""Orders × methods on one split: tuned and chosen on dev, and only then measured on test."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from functools import partial

from foretype.errors import require
from foretype.lm.base import LanguageModel
from foretype.mixture import MIXTURE
from foretype.model import Model
from foretype.neural.fetching import NeuralSource, mixed_with
from foretype.ngram.model import NGramModel
from foretype.ngram.smoothing import METHODS, MLE, check_order
from foretype.pipeline.methods import smoothing_name
from foretype.pipeline.training_text import TrainingText, choose_vocabulary
from foretype.pipeline.tuning import tuned
from foretype.query.scoring import Evaluation, evaluate
from foretype.results import Parameter, Progress, Report, Rows, Tabular, silent
from foretype.support.capacity import check_capacity
from foretype.text.language import Languages
from foretype.text.language_learning import LanguageReader
from foretype.text.sources import ReadOptions, Source, SourceReader, split_indices
from foretype.text.stream import Stream

_NEURAL_SAMPLE = 2000  # tokens; the network scores about a hundred a second
_TRAINING_SAMPLE = 300_000  # tokens; more would move the training perplexity by under 1%


@dataclass(frozen=True)
class Row(Tabular):
    """Its perplexities leave out unknown words."""

    order: int
    smoothing: str
    parameter: Parameter | None
    train_perplexity: float
    dev_perplexity: float


@dataclass(frozen=True)
class NeuralTrial:
    """The winner's perplexity on the start of the test part, less unknown words."""

    tokens: int
    alone: float
    with_neural: float


@dataclass(frozen=True)
class Comparison(Tabular):
    rows: list[Row]
    best: Row
    test: Evaluation
    sentences: tuple[int, ...]  # train, dev, test
    unknown_rate: float  # on dev
    _counted: NGramModel = attribute(repr=False)
    _mixtures: dict[int, LanguageModel] = attribute(repr=False)
    neural: NeuralTrial | None = None

    def model(self, row: Row) -> Model:
        return Model(_model(row, self._counted, self._mixtures))


def _model(row: Row, counted: NGramModel, mixtures: dict[int, LanguageModel]) -> LanguageModel:
    if row.smoothing == MIXTURE:
        return mixtures[row.order]
    return counted.reestimate(row.order, row.smoothing, row.parameter)


def compare(
    source: Source,
    *,
    dev: Source | None = None,
    test: Source | None = None,
    orders: Iterable[int] = (1, 2, 3, 4, 5),
    methods: Iterable[str] = tuple(METHODS),
    ratio: Sequence[float] = (80, 10, 10),
    striped: bool = False,
    tokenizer: str | None = None,
    language: Languages | None = None,
    min_count: int = 1,
    vocab_size: int | None = None,
    neural: NeuralSource | None = False,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> Comparison:
    """A `dev` or `test` that is not given is cut from the source, by its share in `ratio`."""
    orders, methods = sorted(set(orders)), list(dict.fromkeys(map(smoothing_name, methods)))
    require(orders and methods, "Give at least one order and one method to compare.")
    require(
        len(ratio) == 3 and min(ratio) > 0,
        "A comparison needs three shares above 0, for train, dev and test, such as 80/10/10.",
    )
    for order in orders:
        check_order(order)
    reading = ReadOptions(encoding, field, report=report)
    reader = LanguageReader(source, reading)
    given = [None if each is None else SourceReader(each, reading) for each in (dev, test)]
    rules = reader.tokenizer(tokenizer, language)
    train = reader.stream(rules)
    if not all(given):
        shares = [share for share, own in zip(ratio, [None, *given], strict=True) if own is None]
        train, *cut = split_stream(train, shares, striped)
    dev_part, test_part = (own.stream(rules) if own else cut.pop(0) for own in given)
    check_capacity(len(train.ids), len(train.spellings), orders[-1], MIXTURE in methods)
    text = TrainingText(reader.name, *choose_vocabulary(train, rules, min_count, vocab_size))
    counted = text.ngram(orders[-1], MLE(), report=report)
    every = len(text.ids) // _TRAINING_SAMPLE + 1
    sample = train.select(range(0, len(train.sentence_starts()), every))
    rows: list[Row] = Rows()
    mixtures: dict[int, LanguageModel] = {}
    for name in methods:
        for order in orders:
            stage = Progress(f"{name}, order {order}", len(rows) / (len(orders) * len(methods)))
            report(stage)
            model: LanguageModel
            if name == MIXTURE:
                from foretype.pipeline.mixture_training import train_mixture

                # Its weights come from a slice of train, so that dev judges it fairly.
                model = mixtures[order] = train_mixture(
                    text, order, None, partial(_report_within, stage, report)
                )
                parameter = None
            else:
                model = tuned(counted.reestimate(order, name), dev_part)
                parameter = model.smoothing.parameter
            on_train, on_dev = (evaluate(model, part) for part in (sample, dev_part))
            rows.append(
                Row(order, name, parameter, on_train.perplexity_known, on_dev.perplexity_known)
            )
    best = min(rows, key=lambda row: (row.dev_perplexity, row.order))
    winner = _model(best, counted, mixtures)
    return Comparison(
        rows,
        best,
        evaluate(winner, test_part),
        tuple(len(part.sentence_starts()) for part in (train, dev_part, test_part)),
        on_dev.unknown_rate,
        counted,
        mixtures,
        _neural_trial(winner, test_part, neural, report) if neural else None,
    )


def _neural_trial(
    winner: LanguageModel, test: Stream, source: NeuralSource, report: Report
) -> NeuralTrial:
    sample = test.select(range(int((test.sentence_starts() < _NEURAL_SAMPLE).sum())))
    alone = evaluate(winner, sample)
    mixed = evaluate(mixed_with(winner, source, report), sample, report=report)
    return NeuralTrial(alone.tokens, alone.perplexity_known, mixed.perplexity_known)


def _report_within(stage: Progress, report: Report, detail: Progress) -> None:
    report(Progress(f"{stage.message}: {detail.message.lower()}", stage.fraction))


def split(
    source: Source,
    ratio: Sequence[float] = (80, 10, 10),
    *,
    striped: bool = False,
    tokenizer: str | None = None,
    language: Languages | None = None,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> tuple[list[list[str]], ...]:
    """A source's sentences as token lists, divided in a ratio: in runs, or `striped`."""
    reader = LanguageReader(source, ReadOptions(encoding, field, report=report))
    rules = reader.tokenizer(tokenizer, language)
    parts = split_stream(reader.stream(rules), ratio, striped)
    counted = rules.normalise_all(parts[0].spellings)
    return tuple(Stream(part.ids, counted).token_lists() for part in parts)


def split_stream(stream: Stream, ratio: Sequence[float], striped: bool) -> list[Stream]:
    parts = split_indices(len(stream.sentence_starts()), ratio, striped)
    return [stream.select(part) for part in parts]
