from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import foretype
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.output import Reporter
from foretype_tui.cli.parsing import Command


def _thresholds(
    context: click.Context, option: click.Parameter, value: str | None
) -> int | list[int] | None:
    if value is None:
        return None
    counts = [options.Whole(0).convert(each, option, context) for each in value.split(",")]
    return counts if len(counts) > 1 else counts[0]


@click.command(cls=Command)
@options.sources
@click.option(
    "-o",
    "--output",
    "path",
    required=True,
    metavar="FILE",
    callback=options.expanded,
    help="The model file to write, such as notes.foretype.",
)
@options.training
@click.option("--tune", metavar="SOURCE", help="Held-out text, to fit weights or a parameter on.")
@click.option(
    "--prune",
    metavar="N",
    callback=_thresholds,
    help="Drop n-grams seen N times or fewer. One N for each order, from 1: 0,0,1.",
)
@options.as_json
def command(
    sources: tuple[str, ...], path: Path, tune: str | None, as_json: bool, **settings: Any
) -> None:
    """Count a text and save the model.

    A SOURCE is a file, a folder, a corpus name, or - for standard input. The default is a
    Kneser-Ney trigram.
    """
    arpa = foretype.format_by_name(path) == "arpa"
    options.check_destination(path, [*sources, tune] if tune else sources)
    options.check_replaceable(path, arpa=arpa)
    with Reporter() as report:
        keywords = options.given(settings)
        model = foretype.train(foretype.Sources(*sources), **keywords, tune=tune, report=report)
        report(foretype.Progress(f"Writing {path}", 0.9))
        (model.export if arpa else model.save)(path)
    show_saved(model, path, as_json)


def show_saved(model: foretype.Model, path: Path, as_json: bool) -> None:
    size = path.stat().st_size
    facts = {
        "file": str(path),
        "bytes": size,
        "order": model.order,
        "smoothing": model.smoothing,
        "tokenizer": model.tokenizer.name,
        "tokens": model.tokens,
        "vocabulary": len(model.vocabulary),
    }
    sizes = [(f"{order}-grams", count) for order, count in enumerate(model.sizes, 1)]
    weights = model.weights if model.smoothing == "blend" else []
    if as_json:
        output.write_json(
            facts | {"sizes": model.sizes} | ({"weights": weights} if weights else {})
        )
    elif output.on_terminal():
        screen.heading(f"Saved {path}", f"{output.file_size(size)} · {inputs.describe(model)}")
        rows = [("vocabulary", f"{len(model.vocabulary):,}", "with </s> and <unk>")]
        if model.tokens:  # an ARPA model doesn't know them
            remark = f"by the {model.tokenizer.name} tokenizer, with each </s>"
            rows.insert(0, ("tokens", f"{model.tokens:,}", remark))
        screen.figures([*rows, *((name, f"{count:,}", "") for name, count in sizes[1:])])
    else:
        output.write_rows([*facts.items(), *sizes, *(("weight", each) for each in weights)])
