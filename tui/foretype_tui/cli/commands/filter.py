from __future__ import annotations

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype_tui.answers import read_path
from foretype_tui.cli import inputs, options, output
from foretype_tui.display import number, percent, visible

if TYPE_CHECKING:
    from foretype.pipeline.filtering import Judged, Summary
    from foretype.text.sources import Shard

_TOO_MANY_UNKNOWN = 0.3  # of the words; a fitting model lacks a tenth at most


def _share(value: str) -> float:
    try:
        share = float(value.removesuffix("%")) / (100 if value.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise click.BadParameter(f"{value!r} is not a share from 0% to 100%, such as 20% or 0.2.")
    return share


@options.command
@options.sources
@click.option("--max-perplexity", "most", type=float, metavar="X", help="Keep records up to X.")
@click.option("--min-perplexity", "least", type=float, metavar="X", help="Drop those below X.")
@click.option("--keep", metavar="SHARE", type=_share, help="Keep the best, such as 20%.")
@click.option(
    "--against",
    multiple=True,
    metavar="MODEL",
    help="Divide each perplexity by this general model's (Moore-Lewis).",
)
@click.option("--annotate", metavar="FIELD", help="Add each record's perplexity under this name.")
@click.option("--skip-bad", is_flag=True, help="Drop the records that can't be parsed, and go on.")
@click.option("--rejects", metavar="FILE", type=options.output_path, help="Save what is dropped.")
@options.output(
    "folder", "FOLDER", "Write a file of each source's name and format.", required=False
)
@options.force
@options.model
def filter_command(
    sources: tuple[str, ...],
    most: float | None,
    least: float | None,
    keep: float | None,
    against: tuple[str, ...],
    annotate: str | None,
    skip_bad: bool,
    rejects: Path | None,
    folder: Path | None,
    force: bool,
    **choice: Any,
) -> None:
    """Keep the lines or records with a low perplexity.

    They are printed unchanged and in order. A SOURCE is a file of text, CSV, JSON Lines or Parquet,
    a folder of those, a corpus name, or - for standard input. With a limit too, --keep takes its
    share of the records within the limit.
    """
    from foretype.pipeline import filtering
    from foretype.text.sources import ReadOptions, find_shards, read_records

    limits = _limits(least, most)
    if (limits, keep, annotate) == (None, None, None):
        raise click.UsageError("Give --max-perplexity X, --keep 20% or --annotate FIELD.")
    if annotate is not None and not re.fullmatch(r"[\w.-]+", annotate, re.ASCII):
        raise click.UsageError("--annotate takes a name of ASCII letters, digits, _, . and -.")
    report, summary = output.Reporter(), filtering.Summary()
    reading = ReadOptions(choice["encoding"], choice["field"], skip_bad=skip_bad, report=report)
    shards = find_shards(sources, reading)
    _check_outputs(shards, folder, rejects, [*sources, *choice["models"], *against], force)
    model, general = inputs.open_model(choice), None
    if against:
        general = inputs.open_model(choice | {"models": against, "tokenizer": model.tokenizer.name})
    parts = read_records(shards, reading)
    if rejects or not folder:
        parts = filtering.with_one_header(parts)
    judged = filtering.judge_records(model, general, parts, limits)
    if keep is not None and keep < 1:
        judged = filtering.keep_best(judged, keep)
    with report, ExitStack() as files:
        judged = _shown_to(summary.add, judged)
        if rejects:
            dropped = files.enter_context(filtering.file_writer(rejects, shards, annotate, True))
            judged = _shown_to(dropped.add, judged)
        if folder:
            filtering.write_shards(judged, folder, annotate)
        else:
            writer = filtering.RecordWriter(partial(_print, choice["encoding"]), annotate)
            for each in judged:
                writer.add(each)
            writer.close()
    _note_summary(summary, "a perplexity ratio" if against else "a perplexity")


def _limits(least: float | None, most: float | None) -> tuple[float, float] | None:
    if least is None and most is None:
        return None
    # Without a maximum, what has no words or is impossible must still not pass as good.
    least, most = least or 0, sys.float_info.max if most is None else most
    if not 0 <= least < most:
        raise click.UsageError("--max-perplexity must be above 0, and above --min-perplexity.")
    return least, most


def _check_outputs(
    shards: list[Shard], folder: Path | None, rejects: Path | None, read: list[str], force: bool
) -> None:
    """Refuses, before any work, to write over an input, an earlier output or another shard's."""
    files = [shard.source for shard in shards if isinstance(shard.source, Path)]
    if folder and len(files) < len(shards):
        raise click.UsageError("-o FOLDER is for files and folders. Redirect this output instead.")
    if rejects and rejects.suffix == ".parquet":
        raise click.UsageError("Rejected rows of Parquet are JSON Lines. Name the file .jsonl.")
    targets = [folder / shard.name for shard in shards] if folder else []
    read_places = {Path(os.path.realpath(each)) for each in [*map(read_path, read), *files]}
    for target, uses in Counter(filter(None, [*targets, rejects])).items():
        place = Path(os.path.realpath(target))
        if uses > 1:
            raise click.UsageError(
                f"Two outputs would be named {target}. Give the sources' folder."
            )
        if not read_places.isdisjoint([place, *place.parents]):
            raise click.UsageError(f"{target} would be among the inputs. Write it elsewhere.")
        if target.is_file() and target.stat().st_size and not force:
            raise foretype.Error(f"{target} exists. Choose another name, or add --force.")
    # As in `filter *.txt > kept.txt`, which would read what it writes for ever.
    for path in filter(Path.is_file, files if sys.stdout is sys.__stdout__ else []):
        if os.path.samestat(path.stat(), os.fstat(1)):
            raise click.UsageError(f"{path} is also the output. Write to another file.")


def _shown_to(watcher: Callable[[Judged], None], judged: Iterator[Judged]) -> Iterator[Judged]:
    for each in judged:
        watcher(each)
        yield each


def _print(encoding: str | None, data: bytes) -> None:
    if output.on_terminal():  # where a control character would be obeyed
        from foretype.text.sources import decode

        text = decode(data, encoding).readable.replace("\r\n", "\n")
        sys.stdout.write(visible(text, multiline=True))
    else:
        sys.stdout.buffer.write(data)


def _note_summary(summary: Summary, measure: str) -> None:
    line = f"Kept {summary.kept:,} of {output.counted(summary.records, 'record')}"
    if summary.kept:
        share = percent(summary.kept / summary.records)
        line += f" ({share}), up to {measure} of {number(summary.worst, 2)}"
    if summary.bad:
        line += f". Skipped {output.counted(summary.bad, 'bad record')}"
    unknown = summary.unknown / max(summary.words, 1)
    output.note(f"{line}. Unknown words: {percent(unknown)}.")
    if unknown > _TOO_MANY_UNKNOWN:
        output.note(
            "Warning: the model lacks too many of these words to judge this text. "
            "Check its language and tokenizer, and --field."
        )
