from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.parsing import Command
from foretype_tui.cli.progress import Reporter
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
    "--limit",
    type=options.Whole(0),
    help=f"List at most N.  [default: {_SCREENFUL} on a terminal, else all]",
)
@options.tokenizer
@options.reading
@options.as_json
def command(sources: tuple[str, ...], n: int, as_json: bool, **settings: Any) -> None:
    """List a text's n-grams and their counts.

    The most frequent come first. A SOURCE is a file, a folder, a corpus name, or - for standard
    input.
    """
    drawn = output.on_terminal() and not as_json
    screenful = drawn and settings["limit"] is None
    if screenful:
        settings["limit"] = _SCREENFUL + 1  # the extra one shows that there are more
    if settings["context"]:
        settings["context"] = inputs.argument_text([settings["context"]], settings["encoding"])
    with Reporter() as report:
        listing = foretype.ngrams(foretype.Sources(*sources), n, **settings, report=report)
    if as_json:
        output.write_json(listing)
    elif drawn:
        _show(listing, n, _SCREENFUL if screenful else len(listing.ngrams))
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
    if len(listing.ngrams) > limit:
        screen.line(("  … and more; --limit N shows them", screen.MUTED))
    elif not rows:
        screen.line(("  None to list.", screen.MUTED))
    screen.line()
    screen.figures(_totals(listing, n))


def _totals(listing: Listing, n: int) -> list[tuple[str, str, str]]:
    possible = f"{listing.possible:,}" if listing.possible < 1e15 else f"{listing.possible:.3g}"
    share = 100 * listing.seen / (listing.possible or 1)
    return [
        ("tokens", f"{listing.tokens:,}", ""),
        ("types", f"{listing.types:,}", ""),
        (f"{order_name(n)}s", f"{listing.total:,}", ""),
        ("different", f"{listing.seen:,}", f"of {possible} possible ({share:.3g}%)"),
    ]
