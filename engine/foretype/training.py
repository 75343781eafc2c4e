"""From text to a model: read, choose the vocabulary, count, estimate."""

from dataclasses import dataclass

import numpy as np

from foretype.arrays import Ints
from foretype.capacity import check_fits
from foretype.counting import count_ngrams
from foretype.errors import SourceError, require
from foretype.estimation import estimate
from foretype.evaluation import evaluate
from foretype.fingerprint import Fingerprint
from foretype.lexicon import FIRST_WORD, START_ID, Lexicon
from foretype.loading import ARPA_NAME, is_private
from foretype.model import Model
from foretype.ngram import NGramModel
from foretype.results import Progress, Report, silent
from foretype.smoothing import MIXTURE, KneserNey, Method, check_order, method_named
from foretype.sources import Reading, Source
from foretype.stream import Stream
from foretype.tokenizers import tokenizer_named
from foretype.vocabulary import choose_vocabulary

_BYTES_PER_TOKEN = 7  # generous, so that only a hopeless job is refused before it is read


@dataclass(frozen=True)
class Text:
    """A training text, as ids."""

    name: str
    lexicon: Lexicon
    ids: Ints

    def ngram(
        self, order: int, method: Method, prune: int = 0, report: Report = silent
    ) -> NGramModel:
        report(Progress("Counting", 0.0))
        fingerprint = Fingerprint.of(self.ids)
        counts = count_ngrams(self.ids, self.lexicon.size, order)
        report(Progress("Counting", 0.7))
        levels = estimate(counts, method, self.lexicon.size - 1, prune)
        tokens = int(np.count_nonzero(self.ids != START_ID))
        return NGramModel(self.name, self.lexicon, levels, method, tokens, fingerprint)


def train(
    source: Source,
    order: int = 3,
    smoothing: str = KneserNey.name,
    tokenizer: str | None = None,
    *,
    parameter: float | None = None,
    min_count: int = 1,
    vocab_size: int | None = None,
    prune: int = 0,
    tune: Source | None = None,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> Model:
    """Trains on a path, a corpus name, an iterable of texts or an iterable of token lists.

    The tokenizer is `words`, except that token lists are taken as they stand.
    """
    check_order(order)
    mixture = smoothing == MIXTURE
    method = method_named(KneserNey.name if mixture else smoothing, parameter)
    require(isinstance(prune, int) and prune >= 0, f"prune must be 0 or more, not {prune!r}.")
    require(not prune or method.recurses, f"{smoothing} can't be pruned: it has no lower orders.")
    require(not (prune and mixture), "A mixture can't be pruned. Use --min-count or --vocab-size.")
    require(
        tune is None or mixture or (method.candidates and parameter is None),
        f"{smoothing} has nothing left to tune. Tuning suits mixture, lidstone and absolute.",
    )
    reading = Reading(source, encoding, field, report)
    for corpus in reading.corpora:
        if ARPA_NAME.fullmatch(corpus.name):
            raise SourceError(f"{corpus.name} is a model, not a text. Open it with -m, or load().")
    tuning = None if tune is None else Reading(tune, encoding, field, report)
    rules = tokenizer_named(reading.tokenizer_name(tokenizer))
    check_fits(reading.size // _BYTES_PER_TOKEN, order, mixture)
    try:
        stream = reading.stream(rules)
        check_fits(len(stream.ids), order, mixture)
        text = Text(reading.name, *choose_vocabulary(stream, rules, min_count, vocab_size))
        text.lexicon.private = is_private(reading)
        del stream
        if rules.separator and _is_unspaced(text.lexicon):
            report(
                Progress(
                    "This text seems to have no spaces between words. Try --tokenizer characters."
                )
            )
        held_out = None if tuning is None else tuning.stream(rules)
        if mixture:
            from foretype.mixture.training import train_mixture

            return train_mixture(text, order, held_out, report)
        if held_out is not None:
            # The pruned counts could not be weighed again, so tuning comes first.
            model = tuned(text.ngram(order, method, report=report), held_out)
            return text.ngram(order, model.method, prune, report) if prune else model
        return text.ngram(order, method, prune, report)
    except MemoryError:
        raise SourceError("Memory ran out. Use a lower --order, or less text.") from None


def _is_unspaced(lexicon: Lexicon) -> bool:
    """Chinese and Japanese, whose "words" come out as whole clauses."""
    sample = lexicon.tokens[FIRST_WORD :: lexicon.size // 200 + 1]
    clauses = [word for word in sample if len(word) > 5 and "\u3040" <= word[0] <= "\u9fff"]
    return 3 * len(clauses) > len(sample)


def tuned(model: NGramModel, held_out: Stream) -> NGramModel:
    """The model with the parameter, if it has one, that best predicts held-out text."""
    variants = (model.reestimate(parameter=value) for value in model.method.candidates)
    return min(variants, key=lambda each: evaluate(each, held_out).perplexity_known, default=model)
