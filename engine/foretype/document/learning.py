"""Chooses what the memory may learn: the sentences that the user typed and finished."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from foretype.document.marks import OTHER, TYPED
from foretype.document.prose import Span
from foretype.text.tokenizers.base import Tokenizer

_PARAGRAPH = re.compile(r"(?m)(?:^[^\S\n]*\S.*\n?)+")
# A name under "Best regards," ends a mail, and needs no line end to be finished.
_SIGNATURE = re.compile(r"\n.{0,40},[^\S\n]*\n(?:.{0,40}\n){0,3}(.{1,40})\n?\Z")
_SHORT_LINE = 55  # characters
_LINE_END = re.compile(r"[^\S\n]*\n")


def new_sentences(
    tokenizer: Tokenizer, prose: str, marks: str, cursor: int | None
) -> Iterator[Span]:
    """Their places. A line with no stop is unfinished while `cursor` is at its end."""
    full_stop = re.compile(rf"[{re.escape(tokenizer.language.stops)}]\W{{0,4}}$")
    signature = _SIGNATURE.search(prose, max(len(prose) - 300, 0))
    signed = signature and not any(map(str.islower, signature[1].split())) and signature.start(1)
    for paragraph in _PARAGRAPH.finditer(prose):
        offset = paragraph.start()
        own = marks[offset : paragraph.end()]
        for tokens in tokenizer.sentences(paragraph[0]) if TYPED in own else []:
            if any(own[token.start : token.end].strip(TYPED) for token in tokens):
                continue
            start, end = offset + tokens[0].start, offset + tokens[-1].end
            line_end = _LINE_END.match(prose, end)
            ends_line = line_end and cursor not in range(*line_end.span())
            if ends_line or (signed and start >= signed) or full_stop.search(prose, start, end):
                yield start, end


def without_credentials(text: str, spans: list[Span]) -> list[Span]:
    """The sentences that no mention of a password reaches, in any part of the whole text."""
    from foretype_corpora.credentials import CredentialFilter  # slow to compile

    lines = text.split("\n") if spans else []
    withheld = CredentialFilter().withheld(lines)
    ends = list(accumulate(len(line) + 1 for line in lines))
    return [
        (start, end)
        for start, end in spans
        if withheld.isdisjoint(range(bisect_right(ends, start), bisect_right(ends, end) + 1))
    ]


def mentions_credential(text: str) -> bool:
    from foretype_corpora import credentials  # slow to compile

    return credentials.mentions_credential(text)


def joined(prose: str, spans: Iterable[Span]) -> str:
    """A paragraph for each sentence, except that short lines stay together, as in a sign-off."""
    parts, last = [], (0, 0)
    for start, end in spans:
        short = max(end - start, last[1] - last[0]) < _SHORT_LINE
        together = short and prose[last[1] : start].strip(" \t") == "\n"
        parts += ["\n" if together else "\n\n", prose[start:end]]
        last = start, end
    return "".join(parts[1:])


def as_learned(marks: str, spans: Iterable[Span]) -> str:
    parts, position = [], 0
    for start, end in spans:
        parts += [marks[position:start], marks[start:end].replace(TYPED, OTHER)]
        position = end
    return "".join([*parts, marks[position:]])
