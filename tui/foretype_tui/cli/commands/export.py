from pathlib import Path
from typing import Any

import click

import foretype
from foretype_tui.cli import inputs, options
from foretype_tui.cli.commands.train import show_saved
from foretype_tui.cli.output import Reporter
from foretype_tui.cli.parsing import Command


@click.command(cls=Command)
@click.argument("path", metavar="FILE", callback=options.expanded)
@click.option("--tune", metavar="SOURCE", help="Held-out text, to fit a blend's weights on.")
@options.as_json
@options.model
def command(path: Path, tune: str | None, as_json: bool, **choice: Any) -> None:
    """Write a model as an ARPA file, for KenLM and others.

    A name that ends in .gz, .bz2 or .xz is compressed. One that ends in .foretype gets a model
    file instead, which can also hold a blend.
    """
    arpa = foretype.format_by_name(path) != "native"
    specs = inputs.model_specs(choice)
    read = [*specs, *(spec.rpartition(":")[0] for spec in specs), tune]  # also without weights
    options.check_destination(path, filter(None, read))
    # A model file is replaced only by a blend: else the two names may have been swapped.
    options.check_replaceable(path, arpa=arpa or len(specs) == 1)
    model = inputs.open_model(choice | {"tune": tune})
    with Reporter() as report:
        report(foretype.Progress(f"Writing {path}", 0.0))
        (model.export if arpa else model.save)(path)
        if arpa and (name := model.tokenizer.name) != "whitespace":
            report(foretype.Progress(f"ARPA names no tokenizer: open it with --tokenizer {name}."))
    show_saved(model, path, as_json)
