"""Log-probabilities for each token of a text."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from foretype.errors import require_text
from foretype.query.context import Context
from foretype.results import Score, Token, TokenScore
from foretype.support.arrays import Ints
from foretype.text.tokenizers.base import END, START, Tokenizer
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID


def score(context: Context, text: str, finished: bool = True, before: str = "") -> Score:
    """The text `before` is not scored, but a model that adapts reads it first."""
    with context.current():
        return score_tokens(context, marked_tokens(context.tokenizer, text, finished), before)[0]


def score_tokens(
    context: Context, sentences: Sequence[Sequence[Token]], before: str = ""
) -> tuple[Score, Ints]:
    """The score, and the stream of ids that the model read."""
    ids = []
    for sentence in sentences:
        ended = bool(sentence) and sentence[-1].start == sentence[-1].end
        words = context.encode([token.text for token in sentence[: len(sentence) - ended]])
        ids += [START_ID, *words, END_ID] if ended else [START_ID, *words]
    stream, model = context.stream(before, ids), context.model
    start = len(stream) - len(ids)
    probs, orders, _, unknown_prob = model.token_probs_from(stream, start)
    unknown = stream[start:] == UNKNOWN_ID
    if UNKNOWN_ID in ids and model.counts.saw_unknown:  # then a literal <unk> is a known word
        unknown &= np.not_equal(ids, UNKNOWN_ID)
    if model.open_vocabulary:
        # A new word is unknown the first time, when nothing but <unk> can account for it.
        unknown |= (probs == 0) & (stream[start:] >= model.vocabulary.size)
        probs = np.where(probs > 0, probs, unknown_prob)
    figures = zip(probs.tolist(), orders.tolist(), unknown.tolist(), strict=True)
    return _collect(sentences, figures, model.order), stream


def _collect(
    sentences: Sequence[Sequence[Token]], figures: Iterator[tuple[float, int, bool]], order: int
) -> Score:
    """`figures` are those of a stream that has `<s>` before each sentence."""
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
