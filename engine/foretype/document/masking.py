"""A copy of a text with blanks in place of all that is not prose, so that offsets fit both."""

import re
from operator import itemgetter

from foretype.document.prose import NonProse

_REACH = 700  # characters; only a block, such as a fence, lets an edit matter further away
_SAMPLE = 40  # characters that must be prose both before and after an edit, for reading to stop
_MARKER = re.compile(
    r"^[ \t>]{0,24}(?:#{1,6}|[-*+](?: \[[ xX]\])?|\d{1,3}[.)]) |^(?P<quote>>[ >]{0,24})",
    re.MULTILINE,
)


class MaskedText:
    def __init__(self, non_prose: NonProse) -> None:
        self._non_prose = non_prose
        self._masked = ""
        self._unchanged: tuple[int, int] | None = None  # how much of each end, after edits
        self._length = 0

    def edited(self, start: int, end: int, length: int) -> None:
        """`length` characters took the place of those from `start` to `end`."""
        self._non_prose.edited(start)
        head, tail = self._unchanged or (self._length, self._length)
        self._unchanged = min(head, start), min(tail, self._length - end)
        self._length += length - (end - start)

    def of(self, text: str) -> str:
        """Reads on from the edits until it meets text that is prose now and was so before."""
        if self._unchanged is None:
            return self._masked
        (head, tail), old = self._unchanged, self._masked
        first = max(head - _REACH, 0)
        reach, shift = _REACH, len(old) - len(text)
        while True:
            last = min(len(text) - tail + reach, len(text))
            part, sample = self._mask(text, first, last), text[max(last - _SAMPLE, 0) : last]
            agree = part.endswith(sample) and old.endswith(sample, 0, last + shift)
            if last == len(text) or (agree and sample.strip()):
                break
            reach *= 4
        self._masked, self._unchanged = old[:first] + part + old[last + shift :], None
        return self._masked

    def _mask(self, text: str, first: int, last: int) -> str:
        """Whole lines, and the markers of lists and headings, become breaks between paragraphs."""
        spans = [
            (
                start,
                end,
                " " if (text[start - 1 : start] + text[end : end + 1]).strip("\n") else "\n",
            )
            for start, end in self._non_prose.spans(text, first, last)
        ]
        for marker in _MARKER.finditer(text, max(first - _SAMPLE, 0), last + _SAMPLE):
            spans.append((*marker.span(), " " if marker["quote"] else "\n"))
        parts = []
        for start, end, blank in sorted(spans, key=itemgetter(0)):
            start, end = max(start, first), min(end, last)
            if start < end:
                parts += [text[first:start], blank * (end - start)]
                first = end
        return "".join([*parts, text[first:last]])
