"""Orders × methods on one split: tuned and chosen on dev, and only then measured on test."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from functools import partial

from foretype.capacity import check_fits
from foretype.errors import require
from foretype.evaluation import evaluate
from foretype.findings import Evaluation
from foretype.model import Model
from foretype.ngram import NGramModel
from foretype.results import Progress, Report, silent
from foretype.smoothing import METHODS, MIXTURE, Method, check_order, method_named
from foretype.sources import Reading, Source, split_indices
from foretype.stream import Stream
from foretype.tokenizers import tokenizer_named
from foretype.tokenizers.base import Tokenizer
from foretype.training import Text, tuned
from foretype.vocabulary import choose_vocabulary

_TRAINING_SAMPLE = 300_000  # tokens; more would move the training perplexity by under 1%


@dataclass(frozen=True)
class Row:
    """Its perplexities leave out unknown words."""

    order: int
    smoothing: str
    parameter: float | None
    train_perplexity: float
    dev_perplexity: float


@dataclass(frozen=True)
class Comparison:
    rows: list[Row]
    best: Row
    test: Evaluation
    sentences: tuple[int, ...]  # train, dev, test
    unknown_rate: float  # on dev
    _counted: NGramModel = attribute(repr=False)
    _mixtures: dict[int, Model] = attribute(repr=False)

    def model(self, row: Row) -> Model:
        return _model(row, self._counted, self._mixtures)


def _model(row: Row, counted: NGramModel, mixtures: dict[int, Model]) -> Model:
    if row.smoothing == MIXTURE:
        return mixtures[row.order]
    return counted.reestimate(row.order, row.smoothing, row.parameter)


def _parts(
    reading: Reading, tokenizer: str | None, ratio: Sequence[float], striped: bool
) -> tuple[Tokenizer, list[Stream]]:
    rules = tokenizer_named(reading.tokenizer_name(tokenizer))
    stream = reading.stream(rules)
    parts = split_indices(len(stream.sentence_starts()), ratio, striped)
    return rules, [stream.select(part) for part in parts]


def split(
    source: Source,
    ratio: Sequence[float] = (80, 10, 10),
    *,
    striped: bool = False,
    tokenizer: str | None = None,
    encoding: str | None = None,
    field: str | None = None,
) -> tuple[list[list[str]], ...]:
    """A source's sentences as token lists, divided in a ratio: in runs, or `striped`."""
    rules, parts = _parts(Reading(source, encoding, field), tokenizer, ratio, striped)
    counted = rules.normalise_all(parts[0].spellings)
    return tuple(Stream(part.ids, counted).token_lists() for part in parts)


def compare(
    source: Source,
    *,
    orders: Iterable[int] = (1, 2, 3, 4, 5),
    methods: Iterable[str] = tuple(METHODS),
    ratio: Sequence[float] = (80, 10, 10),
    striped: bool = False,
    tokenizer: str | None = None,
    min_count: int = 1,
    vocab_size: int | None = None,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> Comparison:
    orders, methods = sorted(set(orders)), list(dict.fromkeys(methods))
    require(orders and methods, "Give at least one order and one method to compare.")
    require(
        len(ratio) == 3 and min(ratio) > 0,
        "A comparison needs three shares above 0, for train, dev and test, such as 80/10/10.",
    )
    for order in orders:
        check_order(order)
    for name in set(methods) - {MIXTURE}:
        method_named(name)
    reading = Reading(source, encoding, field, report)
    rules, (train, dev, test) = _parts(reading, tokenizer, ratio, striped)
    check_fits(len(train.ids), orders[-1], MIXTURE in methods)
    text = Text(reading.name, *choose_vocabulary(train, rules, min_count, vocab_size))
    counted = text.ngram(orders[-1], Method(), report=report)
    every = len(text.ids) // _TRAINING_SAMPLE + 1
    sample = train.select(range(0, len(train.sentence_starts()), every))
    rows: list[Row] = []
    mixtures: dict[int, Model] = {}
    for name in methods:
        for order in orders:
            stage = Progress(f"{name}, order {order}", len(rows) / (len(orders) * len(methods)))
            report(stage)
            model: Model
            if name == MIXTURE:
                from foretype.mixture.training import train_mixture

                # Its weights come from a slice of train, so that dev judges it fairly.
                model = mixtures[order] = train_mixture(
                    text, order, None, partial(_as, stage, report)
                )
                parameter = None
            else:
                model = tuned(counted.reestimate(order, name), dev)
                parameter = model.method.parameter
            on_train, on_dev = (evaluate(model, part) for part in (sample, dev))
            rows.append(
                Row(order, name, parameter, on_train.perplexity_known, on_dev.perplexity_known)
            )
    best = min(rows, key=lambda row: (row.dev_perplexity, row.order))
    return Comparison(
        rows,
        best,
        evaluate(_model(best, counted, mixtures), test),
        tuple(len(part.sentence_starts()) for part in (train, dev, test)),
        on_dev.unknown_rate,
        counted,
        mixtures,
    )


def _as(stage: Progress, report: Report, detail: Progress) -> None:
    report(Progress(f"{stage.message}: {detail.message.lower()}", stage.fraction))
