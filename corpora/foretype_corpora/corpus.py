"""An opened source, and the one form in which its text comes out."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from unicodedata import normalize

from foretype_corpora.errors import CorpusError

Report = Callable[[str], None]


@dataclass(frozen=True)
class Corpus:
    """A source of text. Nothing is read until `texts` is iterated."""

    name: str
    """Short, for display."""
    key: str
    """The same for the same source, however it was spelled."""
    stamp: str | None
    """Changes whenever the text may have. None for a pipe."""
    size: int
    """Roughly the bytes of text, or 0 if unknown."""
    personal: bool
    """The user's own files or commits, not a public corpus."""
    read: Callable[[], Iterable[str]] = field(repr=False, compare=False)
    tokenizer: str | None = None
    """The tokenizer that suits it, if the default does not."""

    def texts(self) -> Iterator[str]:
        """Documents or parts of them, in NFC with "\\n" line ends. No sentence spans two."""
        empty = True
        for text in self.read():
            if text and not text.isspace():
                empty = False
                yield normalized(text)
        if empty:
            raise CorpusError(f"{self.name} holds no text. Choose a source with words in it.")


def normalized(text: str) -> str:
    if "\r" in text or "\x1b" in text:
        text = unify_line_ends(_without_colours(text))
    return normalize("NFC", text)


def file_stamp(status: os.stat_result) -> str:
    # The change time catches an edit whose tool put the modification time back.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _without_colours(text: str) -> str:
    """Text saved from a terminal keeps its colour codes, which would be read as "32mThe"."""
    return re.sub(r"\x1b\[[\d;]*m", "", text)
