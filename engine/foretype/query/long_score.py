"""`score` for a text of megabytes, in arrays instead of an object for each token."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.query.evaluation import first_zero, read_ids
from foretype.query.scoring import end_after, perplexity
from foretype.results import Score
from foretype.support.arrays import Floats, Ints, blocks, in_parallel
from foretype.text.stream import Stream, read_texts
from foretype.text.tokenizers.base import END, START, Tokenizer, as_text
from foretype.text.vocabulary import END_ID, START_ID, sentence_blocks

_BLOCK = 1 << 15
_ESCAPED_MARKERS = as_text(START), as_text(END)


@dataclass(frozen=True)
class LongScore:
    totals: Score  # without its tokens
    tokens: int
    spellings: list[str]
    arrays: tuple[Any, ...]  # a `TokenScore`'s fields, with the token as a place in `spellings`

    def columns(self) -> Iterator[list[list[Any]]]:
        """The `arrays` as lists, some thousands of tokens at a time."""
        for block in blocks(len(self.arrays[0]), _BLOCK):
            predicted = self.arrays[0][block] != START_ID
            yield [array[block][predicted].tolist() for array in self.arrays]


def score_long(model: LanguageModel, text: str) -> LongScore | None:
    """None for a text with no tokens."""
    tokenizer = model.vocabulary.tokenizer
    stream = read_texts([text], tokenizer)
    if not len(stream.ids):
        return None
    joined = tokenizer.join_lines(text)
    starts, ends = _places_by_length(stream, joined) or _places_by_rule(tokenizer, joined)
    ids, unknown = read_ids(model, stream)
    # The stream escapes a marker inside a sentence, but a score shows it as it was written.
    for number in [at for at, each in enumerate(stream.spellings) if each in _ESCAPED_MARKERS]:
        for at in np.flatnonzero(stream.ids == number)[:1]:
            stream.spellings[number] = joined[starts[at] : ends[at]]
    logprobs: Floats = np.empty(len(ids))
    orders = np.empty(len(ids), np.uint8)

    def score_block(block: slice) -> float:
        probs, orders[block], *_ = model.token_probs_from(ids[: block.stop], block.start)
        with np.errstate(divide="ignore"):
            logprobs[block] = np.log2(np.where(ids[block] == START_ID, 1, probs))
        return float(logprobs[block].sum())

    total = math.fsum(in_parallel(score_block, sentence_blocks(ids, 2 * _BLOCK)))
    count = int(np.count_nonzero(ids != START_ID))
    zero = first_zero(model, ids, stream) if total == -math.inf else None
    totals = Score([], perplexity(total, count), 0.0 - total / count, total, zero)
    arrays = stream.ids, logprobs, orders, unknown, starts, ends
    return LongScore(totals, count, stream.spellings, arrays)


def _places_by_length(stream: Stream, text: str) -> tuple[Ints, Ints] | None:
    """Where each token starts and ends, given that the tokens are the text less its spaces.

    None if they are not, because the tokenizer respelled or dropped something.
    """
    written = np.array(stream.spellings, object)
    written[[START_ID, END_ID]] = ""
    parts = (written[stream.ids[block]].tolist() for block in blocks(len(stream.ids), _BLOCK))
    joined = "".join(map("".join, parts))
    in_token = np.zeros(0x110000, bool)
    for block in blocks(len(joined), 4 * _BLOCK):
        in_token[_code_points(joined[block])] = True
    characters = np.empty(len(joined), np.min_scalar_type(len(text)))  # where each of them stands
    done = 0
    for block in blocks(len(text), 4 * _BLOCK):
        codes = _code_points(text[block])
        found = np.flatnonzero(in_token.take(codes))
        if not np.array_equal(codes.take(found), _code_points(joined[done : done + len(found)])):
            return None
        characters[done : (done := done + len(found))] = found + block.start
    if done < len(joined):
        return None
    lengths = np.fromiter(map(len, written), np.int32)[stream.ids]
    totals = lengths.cumsum(dtype=np.int32)
    ends = characters[totals - 1] + 1  # so `</s>` stands where the token before it ends
    return np.where(lengths, characters[(totals - lengths).clip(max=done - 1)], ends), ends


def _code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _places_by_rule(tokenizer: Tokenizer, text: str) -> tuple[Ints, Ints]:
    """The same from the tokenizer itself, a line at a time. It is ten times slower."""
    spans = (
        (token.start, token.end)
        for line in re.finditer(".+", text)
        for sentence in tokenizer.joined_sentences(line[0], line.start())
        for token in (sentence[0], *sentence, end_after(sentence))  # the first stands in for <s>
    )
    starts, ends = np.fromiter(spans, np.dtype((np.int64, 2))).T
    return starts, ends
