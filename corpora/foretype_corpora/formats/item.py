"""What a reader is given."""

from dataclasses import dataclass
from typing import IO

from foretype_corpora.authors import EVERYONE, Authors
from foretype_corpora.corpus import Report, unify_line_ends
from foretype_corpora.decoding import Decoded, decode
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
    authors: Authors = EVERYONE
    depth: int = 0
    """How many archives it is inside."""

    def text(self) -> str:
        return as_text(self.decode(self.stream.read()))

    def decode(self, data: bytes, declared: str | None = None, first_line: int = 1) -> Decoded:
        """Decode some of the file, and tell the user of a guess or of damage."""
        decoded = decode(data, self.encoding, declared=declared, first_line=first_line)
        if note := decoded.guessed or decoded.damaged:
            self.note(note)
        return decoded

    def note(self, note: str) -> None:
        self.report(f"{self.name or 'The unpacked text'}: {note}")


def as_text(decoded: Decoded) -> str:
    text = unify_line_ends(decoded.readable)
    return text.replace("\0", "") if b"\0" in decoded.data else text
