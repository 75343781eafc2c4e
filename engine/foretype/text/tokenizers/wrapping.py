"""Tells hard-wrapped paragraphs from text that has a sentence or a message on each line."""

import re
from functools import cache
from operator import add

from foretype_corpora.prose import LIST_MARKER

_LIST_ITEM = re.compile(rf"(?:{LIST_MARKER}|[-*+#>|]+)\s")
_LINES = re.compile(r"(?m)^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)++")  # two or more, and none blank
_OPENERS, _CLOSERS = "\"'‘“([ ", "\"'’”)]-—_* \r"
_NARROWEST, _USUAL, _WIDEST = 30, 55, 135
_EDITOR_WIDTHS = range(60, 81)
_FIRST_SENTENCE = 4  # lines
_FULL = 0.8  # of the width; people who wrap by hand leave ragged edges


def join_wrapped_lines(text: str, stops: str) -> str:
    """Replaces each line end that only wrapping explains with a space, so offsets stay."""
    if "\n" not in text:
        return text
    text = text.replace("\r\n", " \n")
    return _LINES.sub(lambda found: _join_paragraph(found[0].split("\n"), stops), text)


def _join_paragraph(lines: list[str], stops: str) -> str:
    lengths = [*map(len, map(str.rstrip, lines))]
    # A long link may stick out of a wrapped paragraph.
    width = sorted(lengths)[len(lengths) * 9 // 10]
    if not _NARROWEST <= width <= _WIDEST:
        return "\n".join(lines)
    last = _last_of_body(lines, lengths, width, stops)
    has_stop = _is_closed(lines[last], stops) or any(map(_stop_inside(stops).search, lines))
    if not has_stop and not _runs_on(lines, width):
        return "\n".join(lines)
    # Only edited prose is given the benefit of a ragged edge. Chat has to be full to the column.
    edited = width >= _USUAL and not lines[0].lstrip(_OPENERS)[:1].islower()
    least = _FULL * width if edited else width
    ends: list[str] = []
    unfinished = wrapped = 0
    for length, line, following in zip(lengths, lines, lines[1:], strict=False):
        following = following.lstrip()
        full = length >= least or length + 1 + len(following.partition(" ")[0].rstrip()) >= least
        item = _LIST_ITEM.match(following)
        if len(ends) < last and not item and not _is_closed(line, stops):
            # A greeting, a heading or a sign-off is short for a reason of its own.
            unfinished += full or not (
                edited and following[0].isupper() and (not ends or line.rstrip()[-1] == ",")
            )
            wrapped += full
        ends.append(" " if full and not item else "\n")
    # In a line-per-sentence text, most long lines end with a stop; in a wrapped one, few do.
    long_lines = ends.count(" ")
    if wrapped < (0.75 if edited else 0.9) * unfinished or (
        long_lines > 3 and wrapped < 0.5 * long_lines
    ):
        return "\n".join(lines)
    if not edited and wrapped < 3 and width < _USUAL and lines[0].lstrip()[:1].islower():
        return "\n".join(lines)  # so few short lines may be full by chance
    return "".join(map(add, lines, [*ends, ""]))


def _last_of_body(lines: list[str], lengths: list[int], width: int, stops: str) -> int:
    """Short lines after a stop, such as a sign-off and a name, say nothing about wrapping."""
    last = len(lines) - 1
    for index in range(last - 1, 0, -1):
        if lengths[index + 1] >= _FULL * width:
            break
        if _is_closed(lines[index], stops):
            last = index
    return last


def _runs_on(lines: list[str], width: int) -> bool:
    """A first sentence that an editor wraps as it is typed has no stop to go by yet."""
    return (
        len(lines) <= _FIRST_SENTENCE
        and width in _EDITOR_WIDTHS
        and lines[0].lstrip(_OPENERS + "-*")[:1].isupper()
        and any(line.lstrip()[0].islower() for line in lines[1:])
    )


def _is_closed(line: str, stops: str) -> bool:
    end = line.rstrip(_CLOSERS)[-1:]
    return bool(end) and (end in stops or end == ":")


@cache
def _stop_inside(stops: str) -> re.Pattern[str]:
    return re.compile(rf"[{re.escape(stops)}][\"'’”)\]]* +\S|。.")
