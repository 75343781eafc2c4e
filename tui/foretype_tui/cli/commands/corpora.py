from __future__ import annotations

from typing import TYPE_CHECKING

import click

import foretype
from foretype_tui.cli import options, output, screen
from foretype_tui.cli.parsing import Command

if TYPE_CHECKING:
    from foretype import Entry


@click.command(cls=Command)
@options.as_json
def command(as_json: bool) -> None:
    """List the corpora that can be used by name."""
    entries = foretype.corpora()
    if as_json:
        output.write_json(entries)
    elif output.on_terminal():
        _show(entries)
    else:
        states = {True: "present", False: "absent"}
        output.write_rows(
            (each.name, each.size, each.licence, states[each.present], each.description)
            for each in entries
        )


def _show(entries: list[Entry]) -> None:
    """Books stand apart, because their long names would squeeze every other row."""
    books = [entry for entry in entries if "/" in entry.name]
    rows = (
        [*_row(entry), (entry.licence, screen.MUTED)] for entry in entries if entry not in books
    )
    screen.table(["", "name", "size", "text", "licence"], rows, "<<><<")
    screen.line()
    screen.heading("Books", ", ".join(sorted({book.licence for book in books})))
    screen.table((), map(_row, books), "<<><")
    screen.line()
    screen.line(("  ● present   ○ fetched on first use (git needs a repository)", screen.MUTED))


def _row(entry: Entry) -> list[screen.Cell]:
    return [
        ("●", screen.GOOD) if entry.present else ("○", screen.MUTED),
        (entry.name, screen.STRONG),
        output.file_size(entry.size) if entry.size else "",
        entry.description,
    ]
