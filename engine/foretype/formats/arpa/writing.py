"""Writes a model as an ARPA file."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from foretype.errors import ModelFileError, OptionError, require
from foretype.formats.arpa import escape
from foretype.formats.arpa.lines import COMPRESSORS
from foretype.lm.base import LanguageModel
from foretype.ngram.counting import all_suffix_entries, spell
from foretype.ngram.kinds import Additive
from foretype.ngram.model import NGramModel
from foretype.support.arrays import Floats, blocks
from foretype.support.atomic import write_atomically
from foretype.text.vocabulary import START_ID

_NEVER = -99.0  # the custom for <s>, which is never predicted
_LINES = 1 << 16


def export(model: LanguageModel, path: str | os.PathLike[str]) -> None:
    if not isinstance(model, NGramModel):
        raise OptionError(
            f"{model.name} is a {model.method} of several models, and ARPA holds only one. "
            "Name a .foretype file, or export one plain n-gram: "
            "a single -m, with --smoothing kneser-ney."
        )
    require(
        model.smoothing.unseen_backoff_weight,
        f"ARPA can't express {model.method}: its zeros have no logarithm. "
        "Choose another --smoothing.",
    )
    chunks = (text.encode(errors="surrogatepass") for text in _text(model))
    if compressor := COMPRESSORS.get(Path(path).suffix.lower()):
        # All three formats allow streams end to end.
        chunks = (compressor.compress(chunk) for chunk in chunks)
    try:
        write_atomically(path, chunks, owner_only=model.vocabulary.private)
    except OSError as error:
        raise ModelFileError(f"Can't write {path}: {error.strerror}.") from error


def _weights(model: NGramModel) -> Iterator[tuple[Floats, Floats | None]]:
    """For each order, the probability of each n-gram and its back-off weight as a context."""
    smoothing = model.smoothing
    suffixes = all_suffix_entries([level.table for level in model.levels])
    probs: Floats = np.zeros(0)
    opening = np.zeros(1, bool)
    for order, level in enumerate(model.levels, 1):
        contexts, words = level.table.contexts(), level.table.words()
        uniform = np.full(len(words), model.uniform)
        lower = smoothing.lower(probs[next(suffixes)], model.uniform) if order > 1 else uniform
        probs = level.terms(contexts, words, lower, smoothing, ascending=True).prob
        opening = opening[contexts] if order > 1 else words == START_ID
        if order == model.order:
            yield probs, None
            return
        longer = model.levels[order]
        backoff_weight = longer.backoff_weight[longer.context_rows[:-1]]
        if isinstance(smoothing, Additive):
            # Add-γ uses its lower orders only at a sentence's start; elsewhere they are uniform.
            probs = np.where(opening, probs, uniform)
            backoff_weight = np.where(opening | (order + 1 == model.order), backoff_weight, 1.0)
        yield probs, backoff_weight


def _logs(values: Floats) -> list[float]:
    with np.errstate(divide="ignore"):
        return list(np.where(values > 0, np.log10(values), _NEVER).tolist())


def _text(model: NGramModel) -> Iterator[str]:
    tokens = np.array([escape(token) for token in model.vocabulary.tokens], object)
    tables = [level.table for level in model.levels]
    # KenLM loads nothing below order 2, and an empty order changes no probability.
    sizes = model.counts.sizes if model.order > 1 else [*model.counts.sizes, 0]
    yield "\\data\\\n" + "".join(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1))
    for order, (probs, backoff_weight) in enumerate(_weights(model), 1):
        yield f"\n\\{order}-grams:\n"
        if order == 1:
            probs = np.where(np.arange(len(probs)) == START_ID, 0.0, probs)
        line = (
            "%.7f\t" + " ".join(["%s"] * order) + ("\n" if backoff_weight is None else "\t%.7f\n")
        )
        for block in blocks(len(probs), _LINES):
            words = tokens[spell(tables[:order], np.arange(block.start, block.stop))].T.tolist()
            weights = [] if backoff_weight is None else [_logs(backoff_weight[block])]
            rows = zip(_logs(probs[block].clip(max=1)), *words, *weights, strict=True)
            yield "".join(map(line.__mod__, rows))
    yield "\n\\2-grams:\n\n\\end\\\n" if model.order == 1 else "\n\\end\\\n"
