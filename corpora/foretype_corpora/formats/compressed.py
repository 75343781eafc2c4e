"""One file inside gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
from collections.abc import Iterator
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile

from foretype_corpora.filetypes import READERS, suffix
from foretype_corpora.formats.archives import unpacking
from foretype_corpora.formats.item import Item
from foretype_corpora.formats.reading import read_inner

_IN_MEMORY = 64_000_000


def read(item: Item) -> Iterator[str]:
    first_byte = item.stream.read(1)
    item.stream.seek(0)
    opener = gzip.open if first_byte == b"\x1f" else bz2.open if first_byte == b"B" else lzma.open
    # Unpacked in full first, so that a damaged or endless one is refused before any work on it.
    with SpooledTemporaryFile(_IN_MEMORY) as unpacked:
        with unpacking(), opener(item.stream) as packed:
            while block := packed.read(1 << 20):
                item.allowance.spend(len(block))
                unpacked.write(block)
        unpacked.seek(0)
        name = item.name.lower().replace(".tgz", ".tar.gz")
        inner = PurePosixPath(name).stem if suffix(name) in READERS["compressed"] else ""
        yield from read_inner(item, inner, unpacked)
