"""The commands that show the counts, and the arithmetic that makes probabilities of them."""

from __future__ import annotations

from dataclasses import astuple, replace
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.output import Reporter
from foretype_tui.display import (
    bar,
    conditional,
    figure,
    number,
    order_name,
    percent,
    power_of_two,
    token_label,
    words,
)
from foretype_tui.explain.notes import CAPTIONS, cell_text, counted_as, unknown_note, unknown_share

if TYPE_CHECKING:
    from foretype import Explanation, Listing, Part, Score, Step, Table

_FACTORS_SHOWN = 6
_REACH = 30  # tokens shown on each side of the one explained


@options.command
@click.argument("text_words", nargs=-1, metavar="TEXT")
@click.option(
    "--index",
    type=int,
    metavar="N",
    help="Explain another token: 0 is the first, and -1 the last </s>.",
)
@options.personal
@options.neural
@options.as_json
@options.model
def explain_command(
    text_words: tuple[str, ...], index: int | None, personal: bool, as_json: bool, **choice: Any
) -> None:
    """Show where the probability of the last token comes from."""
    network = inputs.network_on_disk(choice)
    text = inputs.read_text(text_words, choice)
    model = inputs.open_model(choice)
    with inputs.open_scorer(model, personal, network) as scorer:
        why = scorer.explain(text, index)
    if as_json:
        output.write_json(why)
    else:
        _show_window(why, inputs.describe(model, personal, network))
        if why.parts:
            _show_parts(why.parts, why.prob)
        if why.steps:
            title = "Stored weights" if why.steps[0].counted == "stored" else "Counts"
            _show_steps(title, why.steps, counted_as(why))
        for part in why.parts:
            if part.steps:
                brief = [replace(step, derivation=()) for step in part.steps]
                _show_steps(part.name, brief, counted_as(why))
        _show_followers(why)
        _show_chain(why.chain, why.position - len(why.context))
    screen.note_zero(why.chain.zero)


def _near(chosen: int, length: int) -> slice:
    return slice(max(chosen - _REACH, 0), min(chosen + _REACH + 1, length))


def _show_window(why: Explanation, model: str) -> None:
    near, start = _near(why.position, len(why.padded)), why.position - len(why.context)
    before, after = why.padded[near.start : start], why.padded[why.position + 1 : near.stop]
    if near.start:
        before.insert(0, "…")
    if near.stop < len(why.padded):
        after.append("…")
    context, word = words(why.context), token_label(why.token)
    screen.heading(
        f"{conditional(why.padded[why.position], why.context)} = {figure(why.prob)}", model
    )
    screen.line(
        (f"  {words(before)} " if before else "  ", screen.MUTED),
        (f"[{context} " if context else "[", screen.ACCENT),
        (word, screen.GOOD),
        ("]", screen.ACCENT),
        (f" {words(after)}", screen.MUTED),
    )


def _show_steps(title: str, steps: list[Step], token: str) -> None:
    stored = steps[0].counted == "stored"
    screen.section(title, "an ARPA model has no counts" if stored else "by order")
    rows: list[list[screen.Cell]] = []
    for step in steps:
        ngram = words([*step.context, token]) + ("*" if step.counted == "contexts" else "")
        style = screen.STRONG if step is steps[-1] else ""
        rows.append([(str(step.order), screen.MUTED), ngram, (step.arithmetic, style)])
        rows += (["", "", (line, screen.MUTED)] for line in step.derivation)
    screen.table((), rows, "><<")
    screen.line((f"  {steps[-1].formula}", screen.MUTED))
    if any(step.counted == "contexts" for step in steps):
        screen.line(("  * counted once for each different token before it", screen.MUTED))


def _show_parts(parts: list[Part], prob: float) -> None:
    screen.section("Parts", f"the sum of weight × p is {figure(prob)}")
    rows: list[list[screen.Cell]] = [
        [
            part.name,
            f"{part.weight:.4f}",
            figure(part.prob),
            percent(part.share),
            (bar(part.share, 12), screen.ACCENT),
        ]
        for part in parts
    ]
    screen.table(["part", "weight", "p", "share", ""], rows, "<>>><")
    if note := unknown_share(parts):
        screen.line(f"  {note}")
    if classes := [[part.name, " ".join(part.classmates)] for part in parts if part.classmates]:
        screen.section("Other words in its class")
        screen.table((), classes, "<<")


def _show_followers(why: Explanation) -> None:
    screen.section(f"After {screen.quoted(why.context)}" if why.context else "Likeliest tokens")
    scale = max((each.prob for each in why.followers), default=0) or 1
    rows: list[list[screen.Cell]] = [
        [
            (token_label(each.token), screen.GOOD if each.token == why.token else screen.STRONG),
            (bar(each.prob / scale, 20), screen.ACCENT),
            percent(each.prob),
            ("" if each.count is None else f"seen {each.count:,}×", screen.MUTED),
        ]
        for each in why.followers
    ]
    screen.table((), rows, "<<><")


def _show_chain(chain: Score, chosen: int) -> None:
    screen.section("The chain rule", "a sentence's probability is the product of its tokens'")
    near = _near(chosen, len(chain.tokens))
    screen.show_tokens(replace(chain, tokens=chain.tokens[near]), chosen - near.start)
    if near.stop - near.start < len(chain.tokens):
        shown = f"tokens {near.start:,} to {near.stop - 1:,} of {len(chain.tokens):,}"
        screen.line(
            (f"  These are {shown}; --index shows others. The totals are of all.", screen.MUTED)
        )
    screen.line()
    factors = [f"{2**token.logprob:.3g}" for token in chain.tokens]
    if len(factors) > _FACTORS_SHOWN:
        factors[_FACTORS_SHOWN - 2 : -1] = ["…"]
    total, entropy = number(chain.logprob, 2), number(chain.entropy, 3)
    screen.figures(
        ("product", power_of_two(chain.logprob), "= " + " × ".join(factors)),
        ("sum of log₂ p", total, ""),
        ("entropy", entropy, f"= {number(-chain.logprob, 2)} / {len(chain.tokens)} tokens"),
        ("perplexity", number(chain.perplexity, 2), f"= 2^{entropy}"),
    )


@options.command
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
def table_command(text_words: tuple[str, ...], show: str, as_json: bool, **choice: Any) -> None:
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
        _show_table(table)
    else:
        rows = ([word, *values] for word, values in zip(table.words, table.values, strict=True))
        output.write_rows([["", *table.words], *rows])
    if note := unknown_note(table):
        output.note(note)


def _show_table(table: Table) -> None:
    """Columns that don't fit in the terminal go on in another block below."""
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


@options.command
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
@options.limit
@options.tokenizer
@options.reading
@options.as_json
def ngrams_command(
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
    limit = options.SCREENFUL if screenful else settings["limit"]
    if good_turing:
        settings["limit"] = 0
    elif screenful:
        settings["limit"] = options.SCREENFUL + 1  # the extra one shows that there are more
    if settings["context"]:
        settings["context"] = inputs.argument_text([settings["context"]], settings["encoding"])
    with Reporter() as report:
        listing = foretype.ngrams(foretype.Sources(*sources), n, **settings, report=report)
    if as_json:
        output.write_json(listing)
    elif drawn:
        (_show_good_turing if good_turing else _show_ngrams)(listing, n, limit)
        screen.line()
        screen.figures(*_totals(listing, n))
    else:
        if good_turing:
            output.write_rows(map(astuple, listing.count_of_counts[:limit]))
        else:
            output.write_rows((ngram.count, ngram.tokens) for ngram in listing.ngrams)
        rows = _totals(listing, n)
        output.note("; ".join(f"{figure} {name} {remark}".strip() for name, figure, remark in rows))


def _show_ngrams(listing: Listing, n: int, limit: int) -> None:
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
