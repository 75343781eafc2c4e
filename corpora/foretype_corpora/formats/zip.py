"""A zip archive, read like a folder."""

from collections.abc import Iterator
from functools import partial
from zipfile import ZipFile

from foretype_corpora.formats.archives import unpacking
from foretype_corpora.formats.item import Item
from foretype_corpora.formats.reading import read_members


def read(item: Item) -> Iterator[str]:
    with unpacking(), open_zip(item) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        yield from read_members(item, [(m.filename, partial(archive.open, m)) for m in members])


def open_zip(item: Item) -> ZipFile:
    archive = ZipFile(item.stream)
    # zipfile never returns more than a member declares, so the sum is a true bound.
    item.allowance.spend(sum(member.file_size for member in archive.infolist()))
    return archive
