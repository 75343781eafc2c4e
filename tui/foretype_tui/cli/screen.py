"""Headings, tables and scored tokens: drawn by Rich on a terminal, and plain lines in a pipe."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from foretype_tui.cli import output
from foretype_tui.display import bar, number, order_found, percent, token_label, visible, words

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

    from foretype import Evaluation, Score, TokenScore


Cell = str | tuple[str, str]  # text, or text and a Rich style

# The terminal's own colours, which suit its background.
ACCENT, GOOD, WARNING, MUTED, STRONG = "cyan", "bold green", "yellow", "dim", "bold"

_LONGEST_TABLE = 1000  # rows; Rich takes about a second for these


def line(*cells: Cell) -> None:
    if output.on_terminal():
        from rich.text import Text

        _print(Text().join(map(_styled, cells)))
    else:
        output.write_lines(["".join(map(_bare, cells)).rstrip()])


def heading(title: str, aside: str = "") -> None:
    line((title, STRONG), (f"  {aside}" if aside else "", MUTED))


def section(title: str, aside: str = "") -> None:
    line()
    heading(title, aside)


def table(titles: Sequence[str], rows: Iterable[Sequence[Cell]], align: str) -> None:
    """`align` has `<` or `>` for each column. Without `titles` there is no header."""
    rows = list(rows)
    if not output.on_terminal() or len(rows) > _LONGEST_TABLE:
        output.write_rows(map(_bare, row) for row in ([titles, *rows] if titles else rows))
        return
    from rich.padding import Padding
    from rich.table import Table

    drawn = Table(box=None, pad_edge=False, show_header=bool(titles), header_style=MUTED)
    for place, side in enumerate(align):
        title = _styled(titles[place] if titles else "")
        if side == ">":  # a figure is never cut; text folds to make room
            drawn.add_column(title, justify="right", no_wrap=True, overflow="fold")
        else:
            drawn.add_column(title, overflow="fold")
    for row in rows:
        drawn.add_row(*map(_styled, row))
    _print(Padding.indent(drawn, 2))


def figures(*rows: tuple[str, str, str]) -> None:
    """Each row is a name, a figure and a remark."""
    cells = ((name, (figure, STRONG), (remark, MUTED)) for name, figure, remark in rows)
    table((), cells, "<><")


def quoted(tokens: Sequence[str]) -> str:
    return f"“{words(tokens)}”"


def _bare(cell: Cell) -> str:
    return visible(cell if isinstance(cell, str) else cell[0])


def _styled(cell: Cell) -> Text:
    from rich.text import Text

    return Text(_bare(cell), "" if isinstance(cell, str) else cell[1])


def _print(renderable: RenderableType) -> None:
    from rich.console import Console

    Console().print(renderable)


_FULL_BAR = 20  # bits


def show_tokens(score: Score, chosen: int | None = None) -> None:
    rows = (_token_row(token, place == chosen) for place, token in enumerate(score.tokens))
    table(["token", "p", "log₂ p", "surprise", "found"], rows, "<>><<")


def _token_row(token: TokenScore, chosen: bool) -> list[Cell]:
    marked = token.unknown or token.logprob == -math.inf
    found = "unknown" if token.unknown else order_found(token.order)
    return [
        (token_label(token.token), GOOD if chosen else STRONG),
        percent(2**token.logprob),
        number(token.logprob, 2),
        (bar(-token.logprob / _FULL_BAR, 20), WARNING if marked else ACCENT),
        (found, WARNING if marked else MUTED),
    ]


def note_zero(ngram: tuple[str, ...] | None) -> None:
    if ngram:
        output.note(
            f"The first zero is at {quoted(ngram)}, which training never saw.\n"
            "It makes the perplexity infinite; --smoothing kneser-ney gives no zeros."
        )


def note_overlap(test: Evaluation) -> None:
    if test.seen_sentences:
        output.note(
            f"Also in the training text: {test.seen_sentences:,} of "
            f"{output.counted(test.sentences, 'test sentence')} "
            f"({percent(test.seen_sentences / test.sentences)}).\n"
            "Such sentences make the model look better than it would on new text."
        )
