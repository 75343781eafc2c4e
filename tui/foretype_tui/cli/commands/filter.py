from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype_tui.cli import inputs, options, output
from foretype_tui.cli.output import Reporter
from foretype_tui.cli.parsing import Command
from foretype_tui.display import number, percent, visible

if TYPE_CHECKING:
    from foretype.pipeline.filtering import Kept
    from foretype.text.records import RecordReader


def _share(context: click.Context, option: click.Parameter, value: str | None) -> float | None:
    if value is None:
        return None
    try:
        share = float(value.removesuffix("%")) / (100 if value.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise click.BadParameter(f"{value!r} is not a share from 0% to 100%, such as 20% or 0.2.")
    return share


@click.command(cls=Command)
@options.sources
@click.option("--max-perplexity", "limit", type=float, metavar="X", help="Keep records up to X.")
@click.option("--keep", metavar="SHARE", callback=_share, help="Keep the best, such as 20%.")
@click.option(
    "--against",
    multiple=True,
    metavar="MODEL",
    help="Divide each perplexity by this general model's (Moore-Lewis).",
)
@options.model
def command(
    sources: tuple[str, ...],
    limit: float | None,
    keep: float | None,
    against: tuple[str, ...],
    **choice: Any,
) -> None:
    """Keep the lines or records with a low perplexity.

    They are printed unchanged and in order. A SOURCE is a file of text, CSV or JSON Lines, a
    folder of those, a corpus name, or - for standard input.
    """
    if (limit is None) == (keep is None):
        raise click.UsageError("Give either --max-perplexity X or --keep 20%.")
    if limit is not None and not limit > 0:
        raise click.UsageError(f"--max-perplexity must be above 0, not {limit:g}.")
    from foretype.pipeline import filtering
    from foretype.text.records import RecordReader

    report = Reporter()
    reader = RecordReader(sources, choice["encoding"], choice["field"], report)
    _refuse_own_output(reader.sources)
    model, general = inputs.open_model(choice), None
    if against:
        general = inputs.open_model(choice | {"models": against, "tokenizer": model.tokenizer.name})
    with report:
        ranked = filtering.rank_records(model, reader.batches(one_header=True), general)
        if limit is None:
            batches = filtering.keep_best(ranked, keep or 0)
        else:
            batches = filtering.keep_up_to(ranked, limit)
        kept, offered, worst = _write(reader, batches, choice["encoding"])
    summary = f"Kept {kept:,} of {output.counted(offered, 'record')}"
    if kept:
        measure = "a perplexity ratio" if against else "a perplexity"
        summary += f" ({percent(kept / offered)}), up to {measure} of {number(worst, 2)}"
    output.note(f"{summary}.")


def _refuse_own_output(sources: Iterable[Path | str]) -> None:
    """As in `filter *.txt > kept.txt`, which would read what it writes for ever."""
    if sys.stdout is sys.__stdout__:
        for path in sources:
            if isinstance(path, Path) and path.is_file():  # noqa: SIM102
                if os.path.samestat(path.stat(), os.fstat(1)):
                    raise click.UsageError(f"{path} is also the output. Write to another file.")


def _write(
    reader: RecordReader, batches: Iterable[Kept], encoding: str | None
) -> tuple[int, int, float]:
    """Returns how many records were kept, out of how many, and their highest perplexity."""

    def write(data: bytes) -> None:
        if output.on_terminal():  # where a control character would be obeyed
            text = foretype.decode(data, encoding).readable.replace("\r\n", "\n")
            sys.stdout.write(visible(text, multiline=True))
        else:
            sys.stdout.buffer.write(data)

    kept = offered = 0
    worst = 0.0
    for batch in batches:
        write(reader.header * (not offered) + reader.join(batch.records))
        kept, offered = kept + len(batch.records), offered + batch.offered
        worst = max(worst, batch.worst)
    if not offered:
        write(reader.header)
    return kept, offered, worst
