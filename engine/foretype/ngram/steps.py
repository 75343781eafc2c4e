"""Spells out one order's part in a probability, from the very calculation that gave it."""

from typing import Literal

from foretype.ngram.kinds import Smoothing
from foretype.ngram.level import Level, Terms
from foretype.results import Step
from foretype.text.tokenizers.base import START


def step(
    level: Level, terms: Terms, context: tuple[str, ...], smoothing: Smoothing, highest: int
) -> Step:
    """The last position of `terms`, in a model whose order is `highest`."""
    share, lower, prob = (column.item(-1) for column in (terms.share, terms.lower, terms.prob))
    weight = smoothing.applied_weight(terms.share, terms.backoff_weight).item(-1)
    order = len(context) + 1
    below = f"{weight:.4g} × {lower:.4g}"
    if level.occurrences is None or level.continuations is None:
        working = f"stored {share:.4g}" if share else f"not listed: back-off {below} = {prob:.4g}"
        return Step(order, context, "stored", None, None, None, share, weight, lower, prob, working)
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
        working = f"context not seen: {below if weight else 'no distribution'}"
    else:
        numerator = f"({count:,} − {discount:.4g})" if discount else f"{count:,}"
        working = f"{numerator} / {denominator:,.10g}" + (f" + {below}" if weight else "")
    working += f" = {prob:.4g}"
    return Step(
        order, context, counted, count, discount, denominator, share, weight, lower, prob, working
    )
