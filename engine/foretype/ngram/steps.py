"""Spells out one order's part in a probability, from the very calculation that gave it."""

from functools import partial
from typing import Literal

from foretype.ngram.level import Level, Terms
from foretype.ngram.smoothing import Operands, Smoothing
from foretype.results.explanations import Step
from foretype.text.tokenizers.base import START


def step(
    level: Level, terms: Terms, context: tuple[str, ...], smoothing: Smoothing, highest: int
) -> Step:
    """The last position of `terms`, in a model whose order is `highest`."""
    share, lower, prob = (column.item(-1) for column in (terms.share, terms.lower, terms.prob))
    weight = smoothing.applied_weight(terms.share, terms.backoff_weight).item(-1)
    order = len(context) + 1
    size = level.table.vocab_size - 1  # <s> is never predicted
    made = partial(
        Step,
        order,
        context,
        share=share,
        passed=weight,
        lower=lower,
        prob=prob,
        formula=_formula(smoothing, size),
    )
    if level.occurrences is None or level.continuations is None:
        backed_off = f"not listed: back-off {weight:.4g} × {lower:.4g} = {prob:.4g}"
        return made(
            "stored", None, None, None, arithmetic=f"stored {share:.4g}" if share else backed_off
        )
    by_contexts = smoothing.counts_contexts and order < highest and context[:1] != (START,)
    counted: Literal["contexts", "occurrences"] = "contexts" if by_contexts else "occurrences"
    count, discount = 0, 0.0
    if terms.found[-1]:
        row = level.table.count_rows(terms.entries[-1:])[0]
        count = int((level.continuations if by_contexts else level.occurrences)[row])
        discount = count - float(level.discounted[row])
    denominator = terms.denominators.item(-1)
    if denominator == 1 and not level.has(terms.contexts.item(-1)):
        denominator = 0.0
    operands = Operands(count, discount, denominator, weight, lower, size)
    working = f"{smoothing.at_order(order).written(operands)} = {prob:.4g}"
    unseen = "" if denominator else "context not seen: "
    return made(counted, count, discount, denominator, arithmetic=unseen + working)


def _formula(smoothing: Smoothing, size: int) -> str:
    """The method's formula, with its symbols explained."""
    sentences = [f"P(w | h) = {smoothing.formula}."]
    vocabulary = f"V = {size:,} counts the words, </s> and <unk>."
    if "h′" in smoothing.formula:
        sentences.append("h′ is h less its first word.")
        vocabulary = f"Below the unigram is 1 / V, and {vocabulary}"
    return " ".join([*sentences, vocabulary] if smoothing.unseen_backoff_weight else sentences)
