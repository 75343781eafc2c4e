"""Choosing each file's reader, and going through the files of a folder or an archive."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import PurePosixPath
from typing import IO

from foretype_corpora.corpus import Report
from foretype_corpora.errors import CorpusError, NotTextError, TooLargeError
from foretype_corpora.filetypes import READERS, is_binary, is_hidden, suffix
from foretype_corpora.formats.item import Item
from foretype_corpora.formats.limits import MAX_NESTING, MAX_NOTES, Allowance

Opener = Callable[[], IO[bytes]]
Files = Iterable[tuple[str, Opener]]

# For pipes, and for files whose name says nothing, such as a mail program's "Sent".
_SIGNATURES = {
    "compressed": rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ",
    "zip": rb"PK\x03\x04",
    "mbox": rb"From \S+ +\w{3} \w{3} +\d+ \d\d:",
    "html": rb"(?i)\s*<(?:!doctype html|html)",
}


def read_source(
    name: str, opener: Opener, encoding: str | None, field: str | None, report: Report
) -> Iterator[str]:
    """The texts of a file on disk or of a pipe."""

    def read() -> Iterator[str]:
        with opener() as stream:
            allowance = Allowance(stream.seek(0, io.SEEK_END))
            stream.seek(0)
            yield from read_item(Item(name, stream, encoding, field, report, allowance))

    return _named(name, read())


def read_folder(
    name: str, files: Files, encoding: str | None, field: str | None, report: Report
) -> Iterator[str]:
    def read(label: str, opener: Opener) -> Iterator[str]:
        return read_source(label, opener, encoding, field, report)

    return _named(name, _read_each(files, read, report))


def read_members(archive: Item, files: list[tuple[str, Opener]]) -> Iterator[str]:
    # The order of a folder's files, so that packing a folder does not change its splits.
    files = sorted(files, key=lambda file: PurePosixPath(file[0]).parts)

    def read(label: str, opener: Opener) -> Iterator[str]:
        with opener() as stream:
            yield from read_inner(archive, label, stream)

    return _read_each(
        files, lambda label, opener: _named(label, read(label, opener)), archive.report
    )


def read_inner(outer: Item, name: str, stream: IO[bytes]) -> Iterator[str]:
    if outer.depth >= MAX_NESTING:
        raise TooLargeError(f"Archives are nested more than {MAX_NESTING} deep. Unpack them first.")
    return read_item(replace(outer, name=name, stream=stream, depth=outer.depth + 1))


def read_item(item: Item) -> Iterator[str]:
    if is_binary(item.name):
        raise NotTextError(
            f"Foretype can't read {suffix(item.name)} files. "
            "Give it text, Markdown, HTML, docx, mail, CSV or JSON Lines."
        )
    yield from import_module(f"foretype_corpora.formats.{_reader_name(item)}").read(item)


def _reader_name(item: Item) -> str:
    for reader, suffixes in READERS.items():
        if suffix(item.name) in suffixes:
            return reader
    head = item.stream.read(256)
    item.stream.seek(0)
    for reader, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return reader
    if item.field is not None and not suffix(item.name):
        return "jsonl" if re.match(rb"\W*\{", head) else "csv"
    return "plain"


def _named(name: str, texts: Iterator[str]) -> Iterator[str]:
    with named_errors(name):
        yield from texts


@contextmanager
def named_errors(name: str) -> Iterator[None]:
    """Put the file's name before whatever goes wrong in it."""
    try:
        yield
    except CorpusError as error:
        raise type(error)(f"{name}: {error}") from error
    except OSError as error:
        raise CorpusError(
            f"{name}: Can't read it ({error.strerror or error}). Check it and its permissions."
        ) from error


def _read_each(
    files: Files, read: Callable[[str, Opener], Iterator[str]], report: Report
) -> Iterator[str]:
    """One bad file among many is reported and passed over."""
    passed: Counter[str] = Counter()
    problems: list[str] = []
    found = False
    for label, opener in files:
        if is_hidden(label) or is_binary(label):
            passed["hidden" if is_hidden(label) else "binary"] += 1
            continue
        started = False
        try:
            for text in read(label, opener):
                found = started = True
                yield text
        except CorpusError as error:
            # Text that was handed on can't be taken back, so half a file is an error.
            if started or isinstance(error, TooLargeError):
                raise
            if isinstance(error, NotTextError):
                passed["binary"] += 1
            else:
                passed["unreadable"] += 1
                problems.append(str(error))
    if not found and problems:
        raise CorpusError(problems[0])
    if not found and passed:
        raise NotTextError(f"No text, only {_tally(passed)}. Choose a source with text files.")
    if passed:
        report(f"Passed over {_tally(passed)}")
    for problem in problems[:MAX_NOTES]:
        report(problem)


def _tally(passed: Counter[str]) -> str:
    kinds = [
        f"{passed[kind]:,} {kind}" for kind in ("hidden", "binary", "unreadable") if passed[kind]
    ]
    listed = " and ".join(filter(None, [", ".join(kinds[:-1]), kinds[-1]]))
    return f"{listed} file" if passed.total() == 1 else f"{listed} files"
