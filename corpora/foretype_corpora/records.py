"""A file's lines or records with their own bytes, for passing some of them on unchanged."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from foretype_corpora.corpus import Report
from foretype_corpora.errors import CorpusError


@dataclass(frozen=True)
class Batch:
    raw: list[bytes]
    """Each record as it is stored, with its line end."""
    texts: list[str]
    """Each record's text, which is empty for a blank line or a record without the field."""


@dataclass(frozen=True)
class Records:
    """`header` followed by every batch's `raw` is the whole file, once unpacked."""

    name: str
    header: bytes
    """A byte-order mark, and a table's title and header rows."""
    batches: Iterator[Batch]


@contextmanager
def open_records(
    source: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    field: str | None = None,
    report: Report | None = None,
) -> Iterator[Records]:
    """Stream a file of text, CSV, TSV or JSON Lines, or "-" for standard input, in one pass."""
    from foretype_corpora.formats.batches import line_reader, split_records
    from foretype_corpora.formats.compressed import open_packed
    from foretype_corpora.formats.lines import peeked, read_lines
    from foretype_corpora.formats.reading import named_errors
    from foretype_corpora.formats.signatures import COMPRESSED

    name = "standard input" if source == "-" else Path(source).name

    def note(text: str) -> None:
        if report:
            report(f"{name}: {text}")

    def named(batches: Iterator[Batch]) -> Iterator[Batch]:
        with named_errors(name):
            yield from batches

    with ExitStack() as opened:
        with named_errors(name):
            reader = line_reader(name)
            if source == "-" and sys.stdin is None:
                raise CorpusError("It is closed. Pipe text in, or give a file.")
            stream: IO[bytes] = (
                sys.stdin.buffer if source == "-" else opened.enter_context(Path(source).open("rb"))
            )
            head, stream = peeked(stream)
            if re.match(COMPRESSED, head):
                stream = opened.enter_context(open_packed(head, stream))
            mark, blocks = read_lines(stream, encoding, note)
            header, batches = split_records(blocks, reader, field)
        yield Records(name, mark + header, named(batches))
