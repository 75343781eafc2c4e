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
        return unify_line_ends(decode(self.stream.read(), self.encoding).text)
