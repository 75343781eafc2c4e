from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.parsing import Command
from foretype_tui.display import token_label
from foretype_tui.explain.notes import CAPTIONS, cell_text, unknown_note

if TYPE_CHECKING:
    from foretype import Table


@click.command(cls=Command)
@click.argument("text_words", nargs=-1, metavar="WORDS")
@click.option(
    "--show",
    type=click.Choice(tuple(CAPTIONS), case_sensitive=False),
    default="counts",
    show_default=True,
    help="Reconstituted counts are the probabilities times the row's count.",
)
@options.as_json
@options.model
def command(text_words: tuple[str, ...], show: str, as_json: bool, **choice: Any) -> None:
    """Show the grid of bigrams for some words.

    Each row is a first word, and each column a second. WORDS may hold <s> and </s>.
    """
    text = inputs.read_text(text_words, choice)
    model = inputs.open_model(choice)
    table = model.table(text, show)
    if as_json:
        output.write_json(table)
    elif output.on_terminal():
        method = "" if show == "counts" else f" · {table.method}"
        screen.heading(CAPTIONS[show], f"{model.name}{method} · V = {table.vocab_size:,}")
        _draw(table)
    else:
        rows = ([word, *values] for word, values in zip(table.words, table.values, strict=True))
        output.write_rows([["", *table.words], *rows])
    if note := unknown_note(table):
        output.note(note)


def _draw(table: Table) -> None:
    """Columns that don't fit in the terminal go on in another block below."""
    from shutil import get_terminal_size

    from rich.cells import cell_len

    labels = [token_label(word) for word in table.words]
    columns = [
        [label, *(cell_text(values[place]) for values in table.values)]
        for place, label in enumerate(labels)
    ]
    if table.totals:
        columns.append(["C(row)", *(f"{total:,}" for total in table.totals)])
    room = get_terminal_size().columns - 2 - max(map(cell_len, labels))
    blocks: list[list[list[str]]] = []
    left = 0
    for column in columns:
        width = 2 + max(map(cell_len, column))
        if width > left:
            blocks.append([])
            left = room
        blocks[-1].append(column)
        left -= width
    for block in blocks:
        titles, *lines = zip(*block, strict=True)
        rows: list[list[screen.Cell]] = [
            [
                (label, screen.STRONG),
                *((text, screen.MUTED if text == "0" else "") for text in line),
            ]
            for label, line in zip(labels, lines, strict=True)
        ]
        screen.line()
        screen.table(["", *titles], rows, "<" + ">" * len(block))
