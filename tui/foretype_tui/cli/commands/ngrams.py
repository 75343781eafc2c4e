from __future__ import annotations

from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.output import Reporter
from foretype_tui.cli.parsing import Command
from foretype_tui.display import bar, order_name, words

if TYPE_CHECKING:
    from foretype import Listing

_SCREENFUL = 20


@click.command(cls=Command)
@options.sources
@click.option(
    "-n", "--order", "n", type=options.ORDER, default=2, show_default=True, help="Their length."
)
@click.option("--in-order", is_flag=True, help="In text order, as the window slides.")
@click.option("--padded", is_flag=True, help="With <s> and </s> around each sentence.")
@click.option("--context", metavar="TEXT", help="Only those that begin with this.")
@click.option(
    "--good-turing", is_flag=True, help="List N_c, the number seen c times, and Good-Turing's c*."
)
@click.option(
    "--limit",
    type=options.Whole(0),
    help=f"List at most N.  [default: {_SCREENFUL} on a terminal, else all]",
)
@options.tokenizer
@options.reading
@options.as_json
def command(
    sources: tuple[str, ...], n: int, good_turing: bool, as_json: bool, **settings: Any
) -> None:
    """List a text's n-grams and their counts.

    The most frequent come first. A SOURCE is a file, a folder, a corpus name, or - for standard
    input.
    """
    if good_turing and (settings["in_order"] or settings["context"] is not None):
        raise click.UsageError(
            "--good-turing counts all the n-grams. Drop --in-order and --context."
        )
    drawn = output.on_terminal() and not as_json
    screenful = drawn and settings["limit"] is None
    limit = _SCREENFUL if screenful else settings["limit"]
    if good_turing:
        settings["limit"] = 0
    elif screenful:
        settings["limit"] = _SCREENFUL + 1  # the extra one shows that there are more
    if settings["context"]:
        settings["context"] = inputs.argument_text([settings["context"]], settings["encoding"])
    with Reporter() as report:
        listing = foretype.ngrams(foretype.Sources(*sources), n, **settings, report=report)
    if as_json:
        output.write_json(listing)
    elif drawn:
        (_show_good_turing if good_turing else _show)(listing, n, limit)
        screen.line()
        screen.figures(_totals(listing, n))
    else:
        if good_turing:
            output.write_rows(map(astuple, listing.count_of_counts[:limit]))
        else:
            output.write_rows((ngram.count, ngram.tokens) for ngram in listing.ngrams)
        rows = _totals(listing, n)
        output.note("; ".join(f"{figure} {name} {remark}".strip() for name, figure, remark in rows))


def _show(listing: Listing, n: int, limit: int) -> None:
    shown = listing.ngrams[:limit]
    scale = max((ngram.count for ngram in shown), default=1)
    rows: list[list[screen.Cell]] = [
        [
            (words(ngram.tokens), screen.STRONG),
            f"{ngram.count:,}",
            (bar(ngram.count / scale, 20), screen.ACCENT),
        ]
        for ngram in shown
    ]
    if rows:
        screen.table([order_name(n), "count", ""], rows, "<><")
    _note_rest(len(listing.ngrams), limit)


def _show_good_turing(listing: Listing, n: int, limit: int) -> None:
    screen.heading(f"N_c {order_name(n)}s occur c times", "c* = (c + 1) × N_(c+1) / N_c")
    rows = (
        [
            f"{each.count:,}",
            f"{each.ngrams:,}",
            "–" if each.good_turing is None else f"{each.good_turing:.4g}",
        ]
        for each in listing.count_of_counts[:limit]
    )
    screen.table(["c", "N_c", "c*"], rows, ">>>")
    _note_rest(len(listing.count_of_counts), limit)
    note = "  A katz model counts as --padded does, and rescales c*: `explain` shows how."
    screen.line((note, screen.MUTED))


def _note_rest(listed: int, limit: int) -> None:
    if listed > limit:
        screen.line(("  … and more; --limit N shows them", screen.MUTED))
    elif not listed:
        screen.line(("  None to list.", screen.MUTED))


def _totals(listing: Listing, n: int) -> list[tuple[str, str, str]]:
    possible = f"{listing.possible:,}" if listing.possible < 1e15 else f"{listing.possible:.3g}"
    share = 100 * listing.seen / (listing.possible or 1)
    return [
        ("tokens", f"{listing.tokens:,}", ""),
        ("types", f"{listing.types:,}", ""),
        (f"{order_name(n)}s", f"{listing.total:,}", ""),
        ("different", f"{listing.seen:,}", f"of {possible} possible ({share:.3g}%)"),
    ]
