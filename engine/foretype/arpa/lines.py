"""Opens an ARPA file, compressed or not, and hands out its sections in blocks of whole lines."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

COMPRESSORS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
_MAGIC = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_BLOCK_BYTES = 1 << 21
_TAIL = 1 << 16  # bytes at a block's end in which \end\ is looked for
_HEADING = re.compile(rb"(?m)^[ \t]*\\(data\\|end\\|\d+-grams:)[ \t\r]*(?:\n|\Z)")
_OPENING = re.compile(rb"\\data\\\s+ngram\s+1\s*=")


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        head = file.read(6)
    for magic, module in _MAGIC.items():
        if head.startswith(magic):
            opened: IO[bytes] = module.open(path, "rb")
            return opened
    return path.open("rb")


def looks_like_arpa(path: Path) -> bool:
    try:
        with _open(path) as file:
            return bool(_OPENING.search(file.read(1024)))
    except READ_ERRORS:
        return False  # the reader of text files will say what is wrong


def sections(path: Path) -> Iterator[tuple[str, bytes]]:
    """Blocks of lines, each with the heading that it comes under, such as `2-grams:`."""
    heading = ""
    with _open(path) as file:
        while block := file.read(_BLOCK_BYTES):
            block = (block + file.readline(_BLOCK_BYTES)).removeprefix(b"\xef\xbb\xbf")
            if len(block) == 2 * _BLOCK_BYTES or (len(block) >= _BLOCK_BYTES and block.isspace()):
                raise ValueError("it has a line, or a gap, of over 2 MB")
            start = 0
            may_have_one = not heading or b"-grams:" in block or b"\\end\\" in block[-_TAIL:]
            for found in _HEADING.finditer(block) if may_have_one else ():
                yield heading, block[start : found.start()]
                heading, start = found[1].decode(), found.end()
            yield heading, block[start:]
