"""Spells out one order's part in a probability, from the very calculation that gave it."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np

from foretype.ngram.level import Level, Terms
from foretype.ngram.smoothing import Additive, Operands, Smoothing
from foretype.results.explanations import Step
from foretype.text.tokenizers.base import START


def step(
    levels: Sequence[Level], terms: Terms, context: tuple[str, ...], smoothing: Smoothing
) -> Step:
    """The last position of `terms`, which are those of the level that this context calls for."""
    share, lower, prob = (column.item(-1) for column in (terms.share, terms.lower, terms.prob))
    weight = smoothing.applied_weight(terms.share, terms.backoff_weight).item(-1)
    order = len(context) + 1
    level = levels[order - 1]
    table, size = level.table, level.table.vocab_size - 1  # <s> is never predicted
    formula = _formula(smoothing, size)
    made = partial(
        Step, order, context, share=share, passed=weight, lower=lower, prob=prob, formula=formula
    )
    if level.occurrences is None or level.continuations is None:
        backed_off = f"not listed: back-off {weight:.4g} × {lower:.4g} = {prob:.4g}"
        return made(
            "stored", None, None, None, arithmetic=f"stored {share:.4g}" if share else backed_off
        )
    by_contexts = smoothing.counts_contexts and order < len(levels)
    counts = level.continuations if by_contexts else level.occurrences
    count, discount = 0, 0.0
    if terms.entries[-1] < len(table):
        row = table.count_rows(terms.entries[-1:])[0]
        count = int(counts[row])
        discount = count - float(level.discounted[row])
    rows = table.count_rows(table.after(terms.contexts.item(-1), range(size + 1)))
    following = counts.take(rows)
    denominator = terms.denominators.item(-1)
    if not len(following) and denominator == 1:  # what an unseen context has
        denominator = context_count = 0
    elif order == 1 or levels[order - 2].occurrences is None:
        context_count = int(following.sum())
    else:  # pruning may have dropped some of those that follow
        context_count = levels[order - 2].times_followed(terms.contexts[-1:]).item()
    values, words = np.unique(following[following > 0], return_counts=True)
    operands = Operands(
        count,
        discount,
        denominator,
        weight,
        lower,
        size,
        context_count,
        level.discounted.take(rows).sum().item(),
        dict(zip(values.tolist(), words.tolist(), strict=True)),
        level.count_of_counts["contexts" if by_contexts else "occurrences"],
    )
    method = smoothing.at_order(order)
    working = f"{method.written(operands)} = {prob:.4g}"
    # Nothing stands before <s>, so an n-gram that begins with it always counts its occurrences.
    counted: Literal["contexts", "occurrences"] = (
        "contexts" if by_contexts and context[:1] != (START,) else "occurrences"
    )
    if not denominator:
        return made(counted, count, discount, 0.0, arithmetic=f"context not seen: {working}")
    derivation = tuple(method.derivation(operands))
    return made(counted, count, discount, denominator, arithmetic=working, derivation=derivation)


def _formula(smoothing: Smoothing, size: int) -> str:
    """The method's formula, with its symbols explained."""
    sentences = [f"P(w | h) = {smoothing.formula}."]
    vocabulary = f"V = {size:,} counts the words, </s> and <unk>."
    if not isinstance(smoothing, Additive):
        sentences.append("h′ is h less its first word.")
        vocabulary = f"Below the unigram is 1 / V, and {vocabulary}"
    return " ".join([*sentences, vocabulary] if smoothing.unseen_backoff_weight else sentences)
