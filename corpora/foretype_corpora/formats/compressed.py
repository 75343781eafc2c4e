"""One file inside gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, cast

from foretype_corpora.authors import Text
from foretype_corpora.filetypes import unpacked_name
from foretype_corpora.formats.archives import unpacking
from foretype_corpora.formats.item import Item
from foretype_corpora.formats.reading import read_inner

_IN_MEMORY = 64_000_000


def open_packed(head: bytes, stream: IO[bytes]) -> IO[bytes]:
    opener = gzip.open if head[:1] == b"\x1f" else bz2.open if head[:1] == b"B" else lzma.open
    return cast(IO[bytes], opener(stream))


def read(item: Item) -> Iterator[Text]:
    first_byte = item.stream.read(1)
    item.stream.seek(0)
    # Unpacked in full first, so that a damaged or endless one is refused before any work on it.
    with SpooledTemporaryFile(_IN_MEMORY) as unpacked:
        with unpacking(), open_packed(first_byte, item.stream) as packed:
            while block := packed.read(1 << 20):
                item.allowance.spend(len(block))
                unpacked.write(block)
        unpacked.seek(0)
        yield from read_inner(item, unpacked_name(item.name) or "", unpacked)
