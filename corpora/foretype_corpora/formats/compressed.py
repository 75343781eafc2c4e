"""One file inside gzip, bzip2, xz or Zstandard."""

import bz2
import gzip
import lzma
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Literal

from foretype_corpora.authors import Text
from foretype_corpora.filetypes import COMPRESSIONS, suffix, unpacked_name
from foretype_corpora.formats.item import DAMAGED, Item, unpacking
from foretype_corpora.formats.reading import read_inner

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_IN_MEMORY = 64_000_000
_MODULES: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".zst": zstd, ".zstd": zstd}


def read(item: Item) -> Iterator[Text]:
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
