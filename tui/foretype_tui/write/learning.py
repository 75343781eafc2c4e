"""Chooses what the memory may learn: the sentences that the user typed and finished."""

import re
from collections.abc import Iterator

from foretype.text.tokenizers.base import Tokenizer
from foretype_tui.write.marks import TYPED

_PARAGRAPH = re.compile(r"(?m)(?:^[^\S\n]*\S.*\n?)+")
_FULL_STOP = re.compile(r"[.!?…。！？।؟]\W{0,4}$")
_LINE_END = re.compile(r"[^\S\n]*\n")


def new_sentences(
    tokenizer: Tokenizer, prose: str, marks: str, cursor: int | None
) -> Iterator[tuple[int, int]]:
    """Their places. A line with no stop is unfinished while `cursor` is at its end."""
    for paragraph in _PARAGRAPH.finditer(prose):
        offset = paragraph.start()
        own = marks[offset : paragraph.end()]
        for tokens in tokenizer.sentences(paragraph[0]) if TYPED in own else []:
            if any(own[token.start : token.end].strip(TYPED) for token in tokens):
                continue
            start, end = offset + tokens[0].start, offset + tokens[-1].end
            line_end = _LINE_END.match(prose, end)
            ends_line = line_end and cursor not in range(*line_end.span())
            if ends_line or _FULL_STOP.search(prose, start, end):
                yield start, end
