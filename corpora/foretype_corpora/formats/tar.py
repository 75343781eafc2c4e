"""A tar archive, read like a folder."""

import tarfile
from collections.abc import Iterator
from functools import partial
from typing import cast

from foretype_corpora.authors import Text
from foretype_corpora.formats.exports import Opener
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.formats.reading import read_members


def read(item: Item) -> Iterator[Text]:
    with unpacking(), tarfile.open(fileobj=item.stream, mode="r:") as archive:
        members = [member for member in archive if member.isfile()]
        # A sparse member is larger than the room it takes.
        item.allowance.spend(sum(member.size for member in members if member.issparse()))
        yield from read_members(
            item, [(m.name, cast(Opener, partial(archive.extractfile, m))) for m in members]
        )
