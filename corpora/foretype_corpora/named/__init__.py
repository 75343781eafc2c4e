"""Corpora that have a name. Each one's reader is imported only when it is read."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from foretype_corpora.corpus import Corpus, ReadOptions, file_stamp
from foretype_corpora.packaged import packaged_file


@dataclass(frozen=True)
class Entry:
    """A row of the catalogue."""

    name: str
    description: str
    size: int
    """Roughly the bytes of text, or 0 if unknown."""
    licence: str
    present: bool
    """Whether it can be read now, with no download."""


def names() -> list[str]:
    from foretype_corpora.named.nltk_data import SHELF

    return [*_LOCAL, *SHELF]


def is_named(name: str) -> bool:
    return name in _LOCAL or name in names()


def catalogue() -> list[Entry]:
    from foretype_corpora.named import git, nltk_data

    entries = [
        Entry(name, *row, present=name != "git" or git.in_repository())
        for name, row in _LOCAL.items()
    ]
    for name, held in nltk_data.SHELF.items():
        present = nltk_data.locate(held.package) is not None
        entries.append(Entry(name, held.description, held.size, held.licence, present))
    return entries


def open_named(name: str, options: ReadOptions) -> Corpus:
    if name == "git":
        from foretype_corpora.named.git import open_git

        return open_git(options.authors)
    if name not in _LOCAL:
        from foretype_corpora.named.nltk_data import open_nltk

        return open_nltk(name, options.report)

    def read() -> Iterator[str]:
        yield from import_module(f"{__name__}.{name.replace('-', '_')}").read()

    stamp = file_stamp(chitchat_file().stat()) if name == "chitchat" else sys.version
    return Corpus(name, name, stamp, _LOCAL[name][1], personal=False, read=read)


def chitchat_file() -> Path:
    return packaged_file("chitchat_dataset", "dataset.json")


# Description, size and licence of the corpora that need no download.
_LOCAL = {
    "chitchat": ("Casual chat between students, from BYU's PCC lab", 12_700_000, "MIT"),
    "python-docs": ("Python's language reference and library docstrings", 630_000, "PSF"),
    "git": ("Commit messages of the current repository", 0, "The repository's own"),
}
