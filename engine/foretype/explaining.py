"""Answers "why this number?" from the same calculation that gives the number."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from foretype.arrays import Ints, best
from foretype.errors import require
from foretype.findings import Explanation, Follower, Part, Step
from foretype.level import Level, Terms
from foretype.lexicon import END_ID, last_sentence
from foretype.results import Score, Token
from foretype.scoring import encode, marked_tokens, score_tokens
from foretype.smoothing import Method
from foretype.suggestions import check_count
from foretype.tokenizers.base import START

if TYPE_CHECKING:
    from foretype.model import Model
    from foretype.ngram import NGramModel


def explain(model: Model, text: str, index: int | None) -> Explanation:
    sentences = marked_tokens(model.tokenizer, text)
    which, place = locate(sentences, index)
    ids = encode(model, [sentences[which]])[0][: place + 2]
    return explanation(
        model,
        score_tokens(model, [sentences[which]]),
        place,
        model.breakdown(np.array(ids)),
        followers(model, ids[:-1], 10),
    )


def locate(sentences: Sequence[Sequence[Token]], index: int | None) -> tuple[int, int]:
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


def explanation(
    model: Model,
    chain: Score,
    place: int,
    breakdown: tuple[list[Step], list[Part]],
    others: list[Follower],
) -> Explanation:
    steps, parts = breakdown
    padding = model.order - 1
    padded = [START] * padding + [token.token for token in chain.tokens]
    return Explanation(
        token=chain.tokens[place].token,
        prob=steps[-1].prob if steps else sum(part.weight * part.prob for part in parts),
        method=model.smoothing,
        padded=padded,
        position=padding + place,
        context=tuple(padded[place : place + padding]),
        steps=steps,
        parts=parts,
        chain=chain,
        followers=others,
    )


def followers(model: Model, history: Sequence[int], k: int) -> list[Follower]:
    check_count(k)
    probs = model.forecast(history).over(range(END_ID, model.lexicon.size))
    counts = model.counts_after(history)
    return [
        Follower(
            model.lexicon.form(END_ID + place),
            float(probs[place]),
            None if counts is None else counts.get(END_ID + place, 0),
        )
        for place in best(probs, k)
    ]


def ngram_steps(model: NGramModel, ids: Ints) -> list[Step]:
    window = last_sentence(ids[-model.order :].tolist())
    words = [model.lexicon.form(word) for word in window]
    calculation = zip(
        model.levels[: len(window)],
        [model.unigram_terms(np.array(window)), *model.terms(np.array(window))],
        strict=False,
    )
    steps = [
        step(level, terms, tuple(words[-order:-1]), model.method, order == model.order)
        for order, (level, terms) in enumerate(calculation, 1)
    ]
    return steps if model.method.recurses else steps[-1:]


def step(
    level: Level, terms: Terms, context: tuple[str, ...], method: Method, longest: bool
) -> Step:
    """The last position of `terms`, spelled out."""
    share, passed, lower, prob = (
        float(column[-1]) for column in (terms.share, terms.passed, terms.lower, terms.prob)
    )
    passed *= not (method.backs_off and share)
    order = len(context) + 1
    below = f"{passed:.4g} × {lower:.4g}"
    if level.occurrences is None or level.continuations is None:
        working = f"stored {share:.4g}" if share else f"not listed: back-off {below} = {prob:.4g}"
        return Step(order, context, "stored", None, None, None, share, passed, lower, prob, working)
    by_contexts = method.counts_contexts and not longest and context[:1] != (START,)
    counted: Literal["contexts", "occurrences"] = "contexts" if by_contexts else "occurrences"
    count, discount = 0, 0.0
    if terms.found[-1]:
        slot = level.table.slots(terms.entries[-1:])[0]
        count = int((level.continuations if by_contexts else level.occurrences)[slot])
        discount = count - float(level.kept[slot])
    denominator = float(terms.denominators[-1])
    if denominator == 1 and not level.has(terms.contexts.item(-1)):
        denominator = 0.0
        working = f"context not seen: {below if passed else 'no distribution'}"
    else:
        kept = f"({count:,} − {discount:.4g})" if discount else f"{count:,}"
        working = f"{kept} / {denominator:,.10g}" + (f" + {below}" if passed else "")
    working += f" = {prob:.4g}"
    return Step(
        order, context, counted, count, discount, denominator, share, passed, lower, prob, working
    )
