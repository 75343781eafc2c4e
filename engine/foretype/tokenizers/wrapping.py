"""Tells hard-wrapped paragraphs from text that has a sentence or a message on each line."""

import re
from itertools import pairwise

_STOP = re.compile(r"[.!?…。][\"'’”)\]]*(?:\s|$)")
_LIST_ITEM = re.compile(r"(?:[-*+•#>|]+|\d+[.)])\s")
_CLOSERS = "\"'’”)] "
_NARROWEST, _WIDEST = 30, 135
_FULL = 0.8  # of the width; people who wrap by hand leave ragged edges


def join_wrapped_lines(text: str) -> str:
    """Replaces each line end that only wrapping explains with a space, so offsets stay."""
    if "\n" not in text:
        return text
    paragraphs = text.replace("\r\n", " \n").split("\n\n")
    return "\n\n".join(
        _join_blocks(paragraph) if "\n" in paragraph else paragraph for paragraph in paragraphs
    )


def _join_blocks(text: str) -> str:
    """Lines of nothing but spaces separate paragraphs too."""
    blocks: list[list[str]] = [[]]
    for line in text.split("\n"):
        if line.strip():
            blocks[-1].append(line)
        else:
            blocks += [[line], []]
    return "\n".join(_join_paragraph(lines) for lines in blocks if lines)


def _join_paragraph(lines: list[str]) -> str:
    lengths = [len(line.rstrip()) for line in lines]
    # A long link may stick out of a wrapped paragraph.
    width = sorted(lengths)[len(lengths) * 9 // 10]
    if not _NARROWEST <= width <= _WIDEST or not any(map(_STOP.search, lines)):
        return "\n".join(lines)
    ends = []
    unfinished = wrapped = 0
    for length, (line, following) in zip(lengths, pairwise(lines), strict=False):
        following = following.lstrip()
        full = length + 1 + len(following.partition(" ")[0].rstrip()) >= _FULL * width
        item = _LIST_ITEM.match(following)
        if not item and not line.rstrip(_CLOSERS).endswith((".", "!", "?", ":")):
            # A short line before a capital is a heading or a greeting, and says nothing.
            unfinished += full or not following[0].isupper()
            wrapped += full
        ends.append(" " if full and not item else "\n")
    # In a line-per-sentence text, most long lines end with a stop; in a wrapped one, few do.
    long_lines = ends.count(" ")
    if wrapped < 0.75 * unfinished or (long_lines > 3 and wrapped < 0.5 * long_lines):
        return "\n".join(lines)
    return "".join(line + end for line, end in zip(lines, [*ends, ""], strict=True))
