"""A mailbox: the sender's own words in each mail."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from foretype_corpora.authors import Message
from foretype_corpora.errors import CorpusError
from foretype_corpora.filetypes import POSTMARK
from foretype_corpora.formats.eml import read_mail
from foretype_corpora.formats.item import MAX_NOTES, Item
from foretype_corpora.progress import Progress

_POSTMARK = re.compile(POSTMARK)
_ESCAPED = re.compile(rb">+From ")


def read(item: Item) -> Iterator[Message]:
    problems, mails = [], 0
    notes: list[Progress] = []
    options = replace(item.options, report=notes.append)
    for mail in _mails(item.stream):
        mails += 1
        try:
            yield from read_mail(
                mail, replace(item, name=f"{item.name}, mail {mails:,}", options=options)
            )
        except CorpusError as error:
            problems.append(error)
    if problems and len(problems) == mails:
        raise problems[0]
    if problems:
        item.note(f"Passed over {len(problems):,} of {mails:,} mails: {problems[0]}", unread=True)
    for note in notes[:MAX_NOTES]:
        item.options.report(note)
    if len(notes) > MAX_NOTES:
        item.note(f"{len(notes) - MAX_NOTES:,} more mails have a guessed encoding or damage")


def _mails(stream: IO[bytes]) -> Iterator[bytes]:
    # The mailbox module needs a path, which a pipe or a file inside an archive lacks.
    lines: list[bytes] = []
    for line in (line for block in stream for line in block.splitlines(keepends=True)):
        if _POSTMARK.match(line):
            if lines:
                yield b"".join(lines)
            lines = []
        else:
            lines.append(line[1:] if _ESCAPED.match(line) else line)
    if lines:
        yield b"".join(lines)
