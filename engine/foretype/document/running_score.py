"""The score of a whole document, kept up to date without scoring all of it again.

The text is held as blocks of whole sentences. An edit voids the blocks that it touches. A long
block is halved, when a part of it is needed, until that part is short enough to score between
two keys.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import attrgetter
from typing import TYPE_CHECKING

from foretype.document.lines import shared_ends
from foretype.results import TokenScore

if TYPE_CHECKING:
    from foretype.query.context import Context

MEMORY_SPAN = 20_000  # characters of earlier text that a model may adapt to
_BLOCK = 500
_LONGEST_SENTENCE = 2_000  # a longer one is cut at a space
_LONGEST_PARAGRAPH = 20_000  # in a longer one, wrapping is judged a block at a time
_MARGIN = 40  # an edit this near a block's edge may move the end of a sentence


@dataclass(slots=True)
class _Block:
    length: int
    ends_sentence: bool
    tokens: list[TokenScore] | None = None  # their offsets start from the block's
    logprob: float = 0.0
    current: bool = False  # false once earlier text has changed, though the tokens still line up


class RunningScore:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._tokenizer = context.tokenizer
        self._given = self._text = ""  # before and after `_unwrap`
        self._blocks = [_Block(0, ends_sentence=False)]
        self._starts = [0]

    def update(self, text: str) -> None:
        """Take the new text. A small edit is scored at once."""
        if text == self._given:
            return
        head, tail = shared_ends(self._given, text)
        start, end = max(text.rfind("\n\n", 0, head), 0), text.find("\n\n", len(text) - tail)
        end = len(text) if end < 0 else end
        old, old_end = self._text, len(self._text) - len(text) + end
        paragraphs = self._unwrap(text[start:end])
        head, tail = shared_ends(old[start:old_end], paragraphs)
        head, tail = start + head, len(text) - end + tail
        self._given, self._text = text, old[:start] + paragraphs + old[old_end:]
        first, last = self._index(head - _MARGIN), self._index(len(old) - tail + _MARGIN)
        start = self._starts[first]
        end = self._starts[last] + self._blocks[last].length + len(text) - len(old)
        self._splice(first, last, [_Block(end - start, self._blocks[last].ends_sentence)])
        for block in self._blocks[first : self._index(end + MEMORY_SPAN) + 1]:
            block.current = False
        if 0 < end - start <= 2 * _BLOCK:  # halves would cost twice, and join at the next key
            self._score_block(first)
        elif end - start <= _LONGEST_SENTENCE:
            self.cover(start, end)

    def cover(self, start: int, end: int) -> None:
        """Make sure that this part of the text has scores."""
        offset = max(start, 0)
        while offset < min(end, len(self._text)):
            index = self._index(offset)
            if self._blocks[index].tokens is None:
                index = self._score(offset)
            offset = self._starts[index] + self._blocks[index].length

    def advance(self) -> range | None:
        """Score one more block and give its place, or None when none is left."""
        for start, block in zip(self._starts, self._blocks, strict=True):
            if not block.current:
                index = self._score(start)
                return range(start, start + self._blocks[index].length)
        return None

    @property
    def perplexity(self) -> float | None:
        from foretype.query.scoring import perplexity  # with NumPy

        count = sum([len(block.tokens) for block in self._blocks if block.tokens])
        return perplexity(sum([block.logprob for block in self._blocks]), count)

    @property
    def fraction_scored(self) -> float:
        missing = sum([block.length for block in self._blocks if block.tokens is None])
        return 1 - missing / max(len(self._text), 1)

    def within(self, start: int, end: int) -> Iterator[tuple[int, TokenScore]]:
        """The scored tokens that overlap a part of the text, each with its block's offset."""
        for index in range(self._index(start), self._index(end) + 1):
            offset, tokens = self._starts[index], self._blocks[index].tokens or []
            first = bisect_right(tokens, start - offset, key=attrgetter("end"))
            last = bisect_left(tokens, end - offset, key=attrgetter("start"))
            for token in tokens[first:last]:
                yield offset, token

    def before(self, cursor: int, count: int) -> list[TokenScore]:
        """The last tokens up to the one under the cursor, with their offsets in the text."""
        found: list[TokenScore] = []
        for index in range(self._index(cursor), -1, -1):
            offset, tokens = self._starts[index], self._blocks[index].tokens
            if tokens is None or len(found) == count:
                break
            stop = bisect_right(tokens, cursor - offset, key=attrgetter("start"))
            found[:0] = [
                replace(token, start=token.start + offset, end=token.end + offset)
                for token in tokens[max(stop - count + len(found), 0) : stop]
            ]
        return found

    def _unwrap(self, text: str) -> str:
        """Whether lines are hard-wrapped shows only in a whole paragraph, so settle it here.

        A line end that stays becomes a carriage return, which the tokenizer never joins.
        """
        return "\n\n".join(
            self._tokenizer.join_lines(each).replace("\n", "\r")
            if "\n" in each and len(each) <= _LONGEST_PARAGRAPH
            else each
            for each in text.split("\n\n")
        )

    def _index(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def _splice(self, first: int, last: int, blocks: list[_Block]) -> None:
        self._blocks[first : last + 1] = blocks
        self._starts = [0, *accumulate([block.length for block in self._blocks[:-1]])]

    def _score(self, offset: int) -> int:
        while self._halve(index := self._index(offset)):
            pass
        self._score_block(index)
        return index

    def _score_block(self, index: int) -> None:
        from foretype.query import scoring  # with NumPy, which the app starts without

        start, block = self._starts[index], self._blocks[index]
        score = scoring.score(
            self._context,
            self._text[start : start + block.length],
            finished=block.ends_sentence,
            before=self._text[max(start - MEMORY_SPAN, 0) : start],
        )
        block.tokens, block.logprob, block.current = score.tokens, score.logprob, True

    def _halve(self, index: int) -> bool:
        start, block = self._starts[index], self._blocks[index]
        if block.length <= _BLOCK or block.tokens is not None:
            return False
        end, middle = start + block.length, start + block.length // 2
        left = max(start, middle - _LONGEST_SENTENCE // 2)
        right = min(end, middle + _LONGEST_SENTENCE // 2)
        window = self._text[left:right]
        # A sentence that seems to start at the window's edge may only have been cut off there.
        low = _MARGIN if left > start else 0
        high = len(window) - _MARGIN if right < end else len(window)
        starts = [sentence[0].start for sentence in self._tokenizer.sentences(window)[1:]]
        cuts = [left + offset for offset in starts if low < offset < high]
        if cuts:
            cut = min(cuts, key=lambda offset: abs(offset - middle))
        elif block.length > _LONGEST_SENTENCE:
            cut = self._text.find(" ", middle, right - 1) + 1 or middle
        else:
            return False
        halves = [_Block(cut - start, bool(cuts)), _Block(end - cut, block.ends_sentence)]
        self._splice(index, index, halves)
        return True
