"""The commands that make models, and that list or fetch what they are made from."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import foretype
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.output import Reporter
from foretype_tui.settings import load_settings


def _thresholds(value: str) -> int | list[int]:
    counts: list[int] = list(map(options.Whole(0), value.split(",")))
    return counts if len(counts) > 1 else counts[0]


@options.command
@options.sources
@options.output("path", "FILE", "The model file to write, such as notes.foretype.")
@options.training
@click.option("--tune", metavar="SOURCE", help="Held-out text, to fit weights or a parameter on.")
@click.option(
    "--prune",
    metavar="N",
    type=_thresholds,
    help="Drop n-grams seen N times or fewer. One N for each order, from 1: 0,0,1.",
)
@options.as_json
def train_command(
    sources: tuple[str, ...], path: Path, tune: str | None, as_json: bool, **settings: Any
) -> None:
    """Count a text and save the model.

    A SOURCE is a file, a folder, a corpus name, or - for standard input. The default is a
    Kneser-Ney trigram.
    """
    from foretype.formats import format_by_name

    arpa = format_by_name(path) == "arpa"
    _check_model_file(path, [*sources, tune], replaces_arpa=arpa)
    with Reporter() as report:
        keywords = options.given(settings)
        model = foretype.train(foretype.Sources(*sources), **keywords, tune=tune, report=report)
        report(foretype.Progress(f"Writing {path}", 0.9))
        (model.export if arpa else model.save)(path)
    _show_saved(model, path, as_json)


def _check_model_file(path: Path, read: list[str | None], *, replaces_arpa: bool) -> None:
    """Only a file of the same kind is replaced: `-o *.txt` must not cost anyone a text."""
    from foretype.formats import format_of

    options.check_destination(path, filter(None, read))
    wanted, kind = ("arpa", "an ARPA") if replaces_arpa else ("native", "a model")
    if path.is_file() and path.stat().st_size and format_of(path) != wanted:
        raise foretype.Error(
            f"{path} exists and is not {kind} file. Choose another name, or delete it."
        )


def _show_saved(model: foretype.Model, path: Path, as_json: bool) -> None:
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
        screen.figures(*rows, *((name, f"{count:,}", "") for name, count in sizes[1:]))
    else:
        output.write_rows([*facts.items(), *sizes, *(("weight", each) for each in weights)])


@options.command
@click.argument("path", metavar="FILE", type=options.output_path)
@click.option("--tune", metavar="SOURCE", help="Held-out text, to fit a blend's weights on.")
@options.as_json
@options.model
def export_command(path: Path, tune: str | None, as_json: bool, **choice: Any) -> None:
    """Write a model as an ARPA file, for KenLM and others.

    A name that ends in .gz, .bz2 or .xz is compressed. One that ends in .foretype gets a model
    file instead, which can also hold a blend.
    """
    from foretype.formats import format_by_name

    arpa = format_by_name(path) != "native"
    specs = inputs.model_specs(choice)
    read = [*specs, *(spec.rpartition(":")[0] for spec in specs), tune]  # also without weights
    # A model file is replaced only by a blend: else the two names may have been swapped.
    _check_model_file(path, read, replaces_arpa=arpa or len(specs) == 1)
    model = inputs.open_model(choice | {"tune": tune})
    with Reporter() as report:
        report(foretype.Progress(f"Writing {path}", 0.0))
        (model.export if arpa else model.save)(path)
        if arpa and (name := model.tokenizer.name) != "whitespace":
            report(foretype.Progress(f"ARPA names no tokenizer: open it with --tokenizer {name}."))
    _show_saved(model, path, as_json)


@options.command
@options.as_json
def corpora_command(as_json: bool) -> None:
    """List the corpora that can be used by name."""
    entries = foretype.corpora()
    if as_json:
        output.write_json(entries)
    elif output.on_terminal():
        _show_corpora(entries)
    else:
        states = {True: "present", False: "absent"}
        output.write_rows(
            (each.name, each.size, each.licence, states[each.present], each.description)
            for each in entries
        )


def _show_corpora(entries: list[foretype.Entry]) -> None:
    """Books stand apart, because their long names would squeeze every other row."""
    books = [entry for entry in entries if "/" in entry.name]
    rows = (
        [*_corpus_row(entry), (entry.licence, screen.MUTED)]
        for entry in entries
        if entry not in books
    )
    screen.table(["", "name", "size", "text", "licence"], rows, "<<><<")
    screen.section("Books", ", ".join(sorted({book.licence for book in books})))
    screen.table((), map(_corpus_row, books), "<<><")
    screen.line()
    screen.line(("  ● present   ○ fetched on first use (git needs a repository)", screen.MUTED))


def _corpus_row(entry: foretype.Entry) -> list[screen.Cell]:
    return [
        ("●", screen.GOOD) if entry.present else ("○", screen.MUTED),
        (entry.name, screen.STRONG),
        output.file_size(entry.size) if entry.size else "",
        entry.description,
    ]


@options.command
@click.argument("name", required=False)
def download_command(name: str | None) -> None:
    """Fetch the pretrained network that --neural uses.

    NAME is another one on the Hugging Face hub. It prints the folder that holds the files.
    """
    from foretype.neural.fetching import fetch_network

    with Reporter() as report:
        folder = fetch_network(name or load_settings().network or True, report)
    output.write_rows([[str(folder)]])
