"""How a text is read: a part at a time, each with the spans in it that are not plain prose.

A part can be read without those before it, so after an edit only its own is read again.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from foretype_corpora.prose import LIST_MARKER

PARAGRAPH_BREAK = "\n\n"

_PART_END = re.compile(rf"\n(?:[ \t]*\n(?=\S)|(?={LIST_MARKER} +\S))")
# Where a part may end if it must: before a line that starts afresh, or inside a very long one.
_EARLY_END = re.compile(
    rf"(?:.{{0,3000}}+\n)+?(?=\S|[ \t]*{LIST_MARKER} )|(?:.{{0,3000}}+\n)*+.*?(?:\n|\Z|\S \b)"
)
# Chinese and Japanese put no space after a link, so their punctuation ends one too.
_ADDRESS = re.compile(
    r"(?<![\w.+-])(?:[a-zA-Z][\w+.-]*+://|www\.|mailto:|[\w.+-]++@(?=\w))"
    r"[^\s<>\[\]{}|`\\、。，；：！？（）「」『』]*"
)


class Role(Enum):
    HIDDEN = auto()  # code, a formula, an address: nothing is offered, scored or learned in it
    UNCLOSED = auto()  # hidden too, and it would grow if its end were written further on
    UNFINISHED = auto()  # prose by the format's rules, but more likely code that is being typed
    BREAK = auto()  # a marker between paragraphs, such as a list item's
    GAP = auto()  # a mark inside a sentence, such as the bracket before a link's words
    STYLE = auto()  # a mark that an editor treats as punctuation, such as emphasis


class Span(NamedTuple):
    start: int
    end: int
    role: Role = Role.HIDDEN
    reads_as: str | None = ""  # what a corpus has in its place; None keeps it


class Section(NamedTuple):
    end: int
    spans: list[Span]  # in order, and apart but for unfinished ones


Syntax = Callable[[str, int, int], Section]
"""Reads the part of a text that begins at an offset, and ends it early if it is past a length."""


def part_end(text: str, start: int, longest: int) -> int:
    """Where a part ends, unless a span runs past that: with its paragraph or its list item."""
    found = _PART_END.search(text, start, start + longest)
    found = found or _EARLY_END.match(text, min(start + longest, len(text)))
    assert found  # the last choice matches anywhere
    return found.end()


def section_of(text: str, start: int, end: int, spans: Iterable[Span]) -> Section:
    """A part with these spans and its addresses. Where two overlap, the earlier one holds."""
    spans = [*spans, *_addresses(text, start, end)]
    apart = []
    for span in sorted(spans, key=attrgetter("start")):
        if span.role is Role.UNFINISHED:
            apart += [span._replace(end=min(span.end, end))] if start <= span.start < end else []
        elif span.start <= end and (span.start >= start or span.end > start):
            apart.append(Span(max(span.start, start), min(span.end, end), *span[2:]))
            start = apart[-1].end
    return Section(end, apart)


def _addresses(text: str, start: int, end: int) -> Iterator[Span]:
    source = text[start:end]
    # Most prose has none of these signs, and looking for them is far quicker than matching.
    if "@" in source or "://" in source or "www." in source or "mailto:" in source:
        for found in _ADDRESS.finditer(text, start, end):
            if text[found.start() - 1 : found.end() + 1] == f"<{found[0]}>":
                yield Span(found.start() - 1, found.end() + 1)
                continue
            stop = found.start() + len(found[0].rstrip(".,;:!?)\"'”’»*_~"))
            if re.search("[.:]", text[found.start() : stop]):
                yield Span(found.start(), stop)
            else:
                stop = found.start()  # `package@version`, or half of an address
            if stop < found.end():
                yield Span(stop, found.end(), Role.UNFINISHED)


def without_addresses(text: str) -> str:
    """The text without its web and mail addresses, and the space before each."""
    spans = [span for span in _addresses(text, 0, len(text)) if span.role is Role.HIDDEN]
    starts, ends = [0, *(span.end for span in spans)], [span.start for span in spans]
    kept = [text[start:end].removesuffix(" ") for start, end in zip(starts, ends, strict=False)]
    return "".join([*kept, text[starts[-1] :]])


class Rule(NamedTuple):
    pattern: str
    role: Role = Role.HIDDEN
    reads_as: str | None = ""


class Rules:
    """A `Syntax` made of patterns, for a format with no parser that tells where things are.

    The first rule that matches at a place wins. A construct that may run past a blank line
    needs a rule that matches its opening alone too, such as an `UNCLOSED` one.
    """

    def __init__(self, *rules: Rule | str) -> None:
        self._rules = [Rule(rule) if isinstance(rule, str) else rule for rule in rules]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        # The group that names a rule comes last, so that `re` can try first characters at speed.
        named = (f"(?:{rule.pattern})(?P<_{at}>)" for at, rule in enumerate(self._rules))
        return re.compile("|".join(named), re.MULTILINE)

    def __call__(self, text: str, start: int, longest: int) -> Section:
        end = part_end(text, start, longest)
        spans = list(self.spans(text, start, end))
        return section_of(text, start, max(end, spans[-1].end) if spans else end, spans)

    def spans(self, text: str, start: int, end: int) -> Iterator[Span]:
        """Those that begin between the offsets. The last may end after them."""
        while start < end and (near := self._pattern.search(text, start, end)):
            start = near.start() + 1
            if near.start() < end and (found := self._pattern.match(text, near.start())):
                _, role, reads_as = self._rules[int(str(found.lastgroup)[1:])]
                yield Span(*found.span(), role, reads_as)
                if role is not Role.UNFINISHED:
                    start = max(start, found.end())


def prose_of(text: str, syntax: Syntax) -> str:
    """The text with what each span reads as in its place."""
    pieces, start, done = [], 0, 0
    while start < len(text):
        start, spans = syntax(text, start, len(text))
        for span in spans:
            if span.role is Role.UNFINISHED or span.reads_as is None:
                continue
            before = text[done : span.start]
            # What is left out between a word and its stop takes its space with it.
            if before[-2:-1].isalnum() and text.startswith(tuple(".,，。"), span.end):
                before = before.removesuffix(" ")
            pieces += [before, span.reads_as]
            done = span.end
    return "".join([*pieces, text[done:]])
