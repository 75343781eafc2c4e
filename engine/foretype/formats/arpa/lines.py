"""Opens an ARPA file, compressed or not, and hands out its sections in blocks of whole lines."""

import bz2
import gzip
import lzma
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from foretype.errors import ModelFileError

COMPRESSORS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
_MAGIC = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_BLOCK_BYTES = 1 << 21
_TAIL = 1 << 16  # bytes at a block's end in which \end\ is looked for
_HEADING = re.compile(rb"(?m)^[ \t]*\\(data\\|end\\|\d+-grams:)[ \t\r]*(?:\n|\Z)")
# A preamble may describe the format, but only the real header has a number here.
_OPENING = re.compile(rb"\\data\\\s+ngram\s+1\s*=\s*\d")
_FIRST_ENTRY = re.compile(rb"\\1-grams:\s+-?\d")
_CONVERT = "Convert it with `compile-lm --text=yes FILE model.arpa`."
_SNIFFED_BYTES = 1 << 18
# IRSTLM's own formats. The first two look like ARPA, but their numbers mean something else.
_IRSTLM = re.compile(rb"\s*([iq]ARPA)\b[ \d]*\s+\\data\\|(Q?blmt)I? +\d+ +\d")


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
            head = file.read(_SNIFFED_BYTES)
    except READ_ERRORS:
        return False  # the reader of text files will say what is wrong
    if _IRSTLM.match(head):
        return True
    if not (opening := _OPENING.search(head)):
        return False
    if not head[: opening.start()].removeprefix(BOM_UTF8).strip():
        return True
    # An article that quotes a model goes on after it.
    model, _, after = head[opening.start() :].partition(b"\\end\\")
    return bool(_FIRST_ENTRY.search(model)) and not after.strip()


def _refuse_irstlm(path: Path, head: bytes) -> None:
    if found := _IRSTLM.match(head):
        name = (found[1] or found[2]).decode()
        quantised = name[0] in "qQ"
        fix = "Give the ARPA file that it was made from." if quantised else _CONVERT
        raise ModelFileError(f"{path} is in IRSTLM's {name} format, not ARPA. {fix}")


def sections(path: Path) -> Iterator[tuple[str, bytes]]:
    """Blocks of lines, each with the heading that it comes under, such as `2-grams:`."""
    heading = ""
    with _open(path) as file:
        while block := file.read(_BLOCK_BYTES):
            block = (block + file.readline(_BLOCK_BYTES)).removeprefix(BOM_UTF8)
            if len(block) == 2 * _BLOCK_BYTES or (len(block) >= _BLOCK_BYTES and block.isspace()):
                raise ValueError("it has a line, or a gap, of over 2 MB")
            if not heading:
                _refuse_irstlm(path, block)
                if not (opening := _OPENING.search(block)):
                    raise ValueError("it has no \\data\\ header that lists orders 1 and up")
                block = block[opening.start() :]
            start = 0
            may_have_one = not heading or b"-grams:" in block or b"\\end\\" in block[-_TAIL:]
            for found in _HEADING.finditer(block) if may_have_one else ():
                yield heading, block[start : found.start()]
                heading, start = found[1].decode(), found.end()
            yield heading, block[start:]
