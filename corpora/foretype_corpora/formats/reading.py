"""Choosing each file's reader, and going through folders, archives and compressed files."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from types import ModuleType
from typing import IO, Any, Literal, cast
from zipfile import ZipFile

from foretype_corpora.corpus import ReadOptions, Text
from foretype_corpora.credentials import kept_in_markup, mentions_credential
from foretype_corpora.decoding import decode
from foretype_corpora.errors import CorpusError, NotTextError, TooLargeError
from foretype_corpora.filetypes import (
    COMPRESSIONS,
    EXTRAS,
    HEAD_BYTES,
    READERS,
    SHARED_MODULES,
    is_binary,
    is_hidden,
    reader_by_signature,
    reader_for,
    suffix,
    unpacked_name,
    unreadable,
)
from foretype_corpora.formats.exports import Opener, clutter
from foretype_corpora.formats.item import (
    MAX_NESTING,
    MAX_NOTES,
    Allowance,
    Item,
    as_text,
    unpacking,
    zstd,
)
from foretype_corpora.progress import Progress, Report

Files = Iterable[tuple[str, Opener]]

_PASSED_OVER = ("hidden", "binary", "non-message", "unreadable")


def read_source(name: str, opener: Opener, options: ReadOptions) -> Iterator[Text]:
    """The texts of a file on disk or of a pipe."""
    with named_errors(name), opener() as stream:
        allowance = Allowance(stream.seek(0, io.SEEK_END))
        stream.seek(0)
        yield from read_item(Item(name, stream, options, allowance))


def read_folder(
    name: str, paths: Iterable[tuple[str, Path]], options: ReadOptions
) -> Iterator[Text]:
    files = [(label, cast(Opener, partial(path.open, "rb"))) for label, path in paths]
    with named_errors(name):
        yield from _read_each(files, partial(read_source, options=options), options.report)


def read_members(archive: Item, files: list[tuple[str, Opener]]) -> Iterator[Text]:
    # The order of a folder's files, so that packing a folder does not change its splits.
    files = sorted(files, key=lambda file: PurePosixPath(file[0]).parts)

    def read(label: str, opener: Opener) -> Iterator[Text]:
        with named_errors(label), opener() as stream:
            yield from read_inner(archive, label, stream)

    return _read_each(files, read, archive.options.report)


def read_inner(outer: Item, name: str, stream: IO[bytes]) -> Iterator[Text]:
    if outer.depth >= MAX_NESTING:
        raise TooLargeError(f"Archives are nested more than {MAX_NESTING} deep. Unpack them first.")
    return read_item(replace(outer, name=name, stream=stream, depth=outer.depth + 1))


def read_item(item: Item, reader: str | None = None) -> Iterator[Text]:
    if is_binary(item.name):
        raise unreadable(suffix(item.name))
    reader = reader or _reader_name(item)
    module = SHARED_MODULES.get(reader)
    texts = getattr(import_reader(module or reader), f"read_{reader}" if module else "read")(item)
    yield from _without_credentials(item, reader, texts) if item.options.own else texts


def _without_credentials(item: Item, reader: str, texts: Iterator[Text]) -> Iterable[Text]:
    """A file's texts, less the passwords that only its name or its markup announces."""
    if mentions_credential(PurePosixPath(item.name).name):
        item.note("Left out, since its name speaks of passwords.")
        return ()
    if reader not in ("markdown", "rst", "org", "latex"):
        return texts
    source = as_text(decode(item.stream.read(), item.options.encoding))
    item.stream.seek(0)
    return (kept_in_markup(text, source) if isinstance(text, str) else text for text in texts)


def import_reader(reader: str) -> ModuleType:
    try:
        return import_module(f"foretype_corpora.formats.{reader}")
    except ModuleNotFoundError as error:
        if not (extra := EXTRAS.get((error.name or "").partition(".")[0])):
            raise
        raise CorpusError(
            f"Reading {READERS[reader][0]} files needs the {extra} extra. "
            f'In the folder of Foretype\'s source, run: pip install ".[{extra}]"'
        ) from error


def _reader_name(item: Item) -> str:
    if reader := reader_for(item.name):
        return reader
    head = item.stream.read(HEAD_BYTES)
    item.stream.seek(0)
    if reader := reader_by_signature(head):
        return reader
    if item.options.field is not None and not suffix(item.name):
        return "jsonl" if re.match(rb"\W*\{", head) else "csv"
    return "plain"


@contextmanager
def named_errors(name: str) -> Iterator[None]:
    """Put the file's name before whatever goes wrong in it."""
    try:
        yield
    except CorpusError as error:
        # Where the name promises text, leaving the file out would be a loss and not an omission.
        promised = reader_for(unpacked_name(name) or name) not in (None, "zip", "tar")
        kind = CorpusError if promised and isinstance(error, NotTextError) else type(error)
        raise kind(f"{name}: {error}") from error
    except OSError as error:
        raise CorpusError(
            f"{name}: Can't read it ({error.strerror or error}). Check it and its permissions."
        ) from error


def _read_each(
    files: Files, read: Callable[[str, Opener], Iterator[Text]], report: Report
) -> Iterator[Text]:
    """The texts of the files. One that can't be read is reported as `unread`, and passed over."""
    passed: Counter[str] = Counter()
    problems: list[str] = []
    found = False
    # Slack's list of users comes first, because it names the authors of the other files.
    files = sorted(files, key=lambda file: file[0].rpartition("/")[2] != "users.json")
    unwanted = clutter(dict(files))
    for label, opener in files:
        if is_hidden(label) or is_binary(label):
            passed["hidden" if is_hidden(label) else "binary"] += 1
            continue
        if label in unwanted:
            passed["non-message"] += 1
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
        report(Progress(f"Passed over {_tally(passed)}"))
    for problem in problems[:MAX_NOTES]:
        report(Progress(problem, unread=True))


def _tally(passed: Counter[str]) -> str:
    kinds = [f"{passed[kind]:,} {kind}" for kind in _PASSED_OVER if passed[kind]]
    listed = " and ".join(filter(None, [", ".join(kinds[:-1]), kinds[-1]]))
    return f"{listed} file" if passed.total() == 1 else f"{listed} files"


_IN_MEMORY = 64_000_000
_MODULES: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".zst": zstd, ".zstd": zstd}


def read_compressed(item: Item) -> Iterator[Text]:
    """One file inside gzip, bzip2, xz or Zstandard."""
    head = item.stream.read(16)
    item.stream.seek(0)
    # Unpacked in full first, so that a damaged or endless one is refused before any work on it.
    with SpooledTemporaryFile(_IN_MEMORY) as unpacked:
        with unpacking(), open_packed(head, item.stream) as packed:
            while block := packed.read(1 << 20):
                item.allowance.spend(len(block))
                unpacked.write(block)
        unpacked.seek(0)
        yield from read_inner(item, unpacked_name(item.name) or "", unpacked)


def open_packed(head: bytes, stream: IO[bytes]) -> IO[bytes]:
    """The stream unpacked. Its first bytes say how, since downloads are often misnamed."""
    ending = next((ending for ending, sign in COMPRESSIONS.items() if re.match(sign, head)), ".xz")
    return open_compressed(stream, f"file{ending}", "rb")


def open_compressed(stream: IO[bytes], name: str, mode: Literal["rb", "wb"]) -> IO[bytes]:
    """`stream` through the compression that `name` ends in, or itself if that ends in none."""
    module = _MODULES.get(suffix(name))
    options = {}
    if module is zstd and mode == "rb":
        # Large dumps are made with `--long`, whose window is past the library's default limit.
        window = zstd.DecompressionParameter.window_log_max
        options = {"options": {window: window.bounds()[1]}}
    return module.open(stream, mode, **options) if module else stream


# Documents that are zip archives, for a pipe or a name that does not say so.
_DOCUMENTS = {"word/document.xml": "docx", "META-INF/container.xml": "epub"}
_OPENDOCUMENT = b"application/vnd.oasis.opendocument."


def read_zip(item: Item) -> Iterator[Text]:
    """A zip archive, read like a folder."""
    with unpacking(), open_zip(item) as archive:
        if reader := _document_reader(archive):
            yield from read_item(item, reader)
            return
        members = [member for member in archive.infolist() if not member.is_dir()]
        yield from read_members(item, [(m.filename, partial(archive.open, m)) for m in members])


def _document_reader(archive: ZipFile) -> str | None:
    names = set(archive.namelist())
    if "mimetype" in names and (kind := archive.read("mimetype")).startswith(_OPENDOCUMENT):
        if not kind.removeprefix(_OPENDOCUMENT).startswith((b"text", b"presentation")):
            raise unreadable("OpenDocument spreadsheet or drawing")
        return "opendocument"
    if names & {"xl/workbook.xml", "ppt/presentation.xml"}:
        raise unreadable("Excel or PowerPoint")
    return next((reader for name, reader in _DOCUMENTS.items() if name in names), None)


def open_zip(item: Item) -> ZipFile:
    archive = ZipFile(item.stream)
    # zipfile never returns more than a member declares, so the sum is a true bound.
    item.allowance.spend(sum(member.file_size for member in archive.infolist()))
    return archive


def read_tar(item: Item) -> Iterator[Text]:
    """A tar archive, read like a folder."""
    with unpacking(), tarfile.open(fileobj=item.stream, mode="r:") as archive:
        members = [member for member in archive if member.isfile()]
        # A sparse member is larger than the room it takes.
        item.allowance.spend(sum(member.size for member in members if member.issparse()))
        yield from read_members(
            item, [(m.name, cast(Opener, partial(archive.extractfile, m))) for m in members]
        )
