"""Log-probabilities for each token of a text."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from foretype.errors import require_text
from foretype.lexicon import END_ID, START_ID, UNKNOWN_ID
from foretype.results import Score, Token, TokenScore
from foretype.tokenizers.base import END, START, Tokenizer

if TYPE_CHECKING:
    from foretype.model import Model


def perplexity(logprob: float, tokens: int) -> float | None:
    """2 to the power of the entropy, from the sum of base-2 log-probabilities."""
    if not tokens:
        return None
    entropy = -logprob / tokens
    return 2.0**entropy if entropy < 1000 else math.inf


def marked_tokens(tokenizer: Tokenizer, text: str, finished: bool = True) -> list[list[Token]]:
    """Each sentence with its `</s>`, less what is still being typed."""
    require_text(text)
    sentences = tokenizer.sentences(text)
    for sentence in sentences if finished else sentences[:-1]:
        sentence.append(end_after(sentence))
    if sentences and not finished:
        start = tokenizer.typed_prefix(text, sentences[-1])
        sentences[-1] = [token for token in sentences[-1] if token.end <= start]
    return sentences


def end_after(sentence: Sequence[Token]) -> Token:
    place = sentence[-1].end if sentence else 0
    return Token(END, place, place)


def is_end(token: Token) -> bool:
    return token.start == token.end


def framed(
    sentences: Sequence[Sequence[Token]], ids_of: Callable[[list[str]], list[int]]
) -> list[int]:
    """The stream of ids, with `<s>` before each sentence."""
    ids = []
    for sentence in sentences:
        ended = bool(sentence) and is_end(sentence[-1])
        words = ids_of([token.text for token in sentence[: len(sentence) - ended]])
        ids += [START_ID, *words, END_ID] if ended else [START_ID, *words]
    return ids


def encode(model: Model, sentences: Sequence[Sequence[Token]]) -> tuple[list[int], list[bool]]:
    """The stream of ids, and which of them stand for an unknown word."""
    ids = framed(sentences, model.lexicon.encode)
    if min(ids, default=START_ID) > UNKNOWN_ID:
        return ids, [False] * len(ids)
    # A literal <unk> is a known word only if training saw it.
    floor = UNKNOWN_ID if UNKNOWN_ID in ids and model.knows_unknown else UNKNOWN_ID + 1
    return [max(word, UNKNOWN_ID) for word in ids], [word < floor for word in ids]


def score(model: Model, text: str, finished: bool) -> Score:
    return score_tokens(model, marked_tokens(model.tokenizer, text, finished))


def score_tokens(model: Model, sentences: Sequence[Sequence[Token]]) -> Score:
    ids, unknown = encode(model, sentences)
    chances = model.chances(np.array(ids, np.intp))
    return collect(sentences, chances.prob.tolist(), chances.order.tolist(), unknown, model.order)


def collect(
    sentences: Sequence[Sequence[Token]],
    probs: list[float],
    orders: list[int],
    unknown: list[bool],
    order: int,
) -> Score:
    """Builds the result from figures for a stream that has `<s>` before each sentence."""
    figures = zip(probs, orders, unknown, strict=True)
    scores, zero = [], None
    for sentence in sentences:
        next(figures)
        for place, (token, (prob, length, new)) in enumerate(zip(sentence, figures, strict=False)):
            logprob = math.log2(prob) if prob > 0 else -math.inf
            scores.append(TokenScore(token.text, logprob, length, new, token.start, token.end))
            if prob <= 0 and zero is None:
                zero = (START, *(token.text for token in sentence[: place + 1]))[-order:]
    total = math.fsum([token.logprob for token in scores])
    entropy = 0.0 - total / len(scores) if scores else None
    return Score(scores, perplexity(total, len(scores)), entropy, total, zero)
