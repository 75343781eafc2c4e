"""Compressed files and archives, which hold other files."""

import bz2
import gzip
import lzma
import re
import sys
import tarfile
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Literal, cast
from zipfile import ZipFile

from foretype_corpora.authors import Text
from foretype_corpora.filetypes import COMPRESSIONS, suffix, unpacked_name, unreadable
from foretype_corpora.formats.exports import Opener
from foretype_corpora.formats.item import DAMAGED, Item, unpacking
from foretype_corpora.formats.reading import read_inner, read_item, read_members

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_IN_MEMORY = 64_000_000
_MODULES: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".zst": zstd, ".zstd": zstd}


def read_compressed(item: Item) -> Iterator[Text]:
    """One file inside gzip, bzip2, xz or Zstandard."""
    head = item.stream.read(16)
    item.stream.seek(0)
    # Unpacked in full first, so that a damaged or endless one is refused before any work on it.
    with SpooledTemporaryFile(_IN_MEMORY) as unpacked:
        with decompressing(), open_packed(head, item.stream) as packed:
            while block := packed.read(1 << 20):
                item.allowance.spend(len(block))
                unpacked.write(block)
        unpacked.seek(0)
        yield from read_inner(item, unpacked_name(item.name) or "", unpacked)


def decompressing() -> AbstractContextManager[None]:
    """Turns the errors of a stream from `open_packed` into one."""
    return unpacking(DAMAGED, zstd.ZstdError)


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
