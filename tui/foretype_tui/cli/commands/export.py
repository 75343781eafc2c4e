from pathlib import Path
from typing import Any

import click

import foretype
from foretype_tui.cli import destination, inputs, options
from foretype_tui.cli.commands.train import show_saved
from foretype_tui.cli.parsing import Command
from foretype_tui.cli.progress import Reporter


@click.command(cls=Command)
@click.argument("path", metavar="FILE.arpa", callback=destination.expanded)
@options.as_json
@options.model
def command(path: Path, as_json: bool, **choice: Any) -> None:
    """Write a model as an ARPA file, for KenLM and others.

    A name that ends in .gz, .bz2 or .xz is compressed.
    """
    destination.check_destination(path, inputs.model_specs(choice))
    destination.check_replaceable(path, arpa=True)
    model = inputs.open_model(choice)
    with Reporter() as report:
        report(foretype.Progress(f"Writing {path}", 0.0))
        model.export(path)
        if (name := model.tokenizer.name) != "whitespace":
            report(foretype.Progress(f"ARPA names no tokenizer: open it with --tokenizer {name}."))
    show_saved(model, path, as_json)
