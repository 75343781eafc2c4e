"""What a reader is given."""

from dataclasses import dataclass
from typing import IO

from foretype_corpora.corpus import Report, unify_line_ends
from foretype_corpora.decoding import decode
from foretype_corpora.formats.limits import Allowance


@dataclass(frozen=True)
class Item:
    """An open file, on disk or inside an archive, with the user's options."""

    name: str
    stream: IO[bytes]
    encoding: str | None
    field: str | None
    report: Report
    allowance: Allowance
    depth: int = 0
    """How many archives it is inside."""

    def text(self) -> str:
        return as_text(self.stream.read(), self.encoding)


def as_text(data: bytes, encoding: str | None) -> str:
    text = unify_line_ends(decode(data, encoding).text)
    return text.replace("\0", "") if b"\0" in data else text
