from contextlib import closing
from typing import Any

import click

import foretype
from foretype_tui.cli import inputs, options, output
from foretype_tui.cli.output import Reporter
from foretype_tui.cli.parsing import Command


@click.command(cls=Command)
@options.sources
@click.option(
    "--author",
    "authors",
    metavar="NAME",
    multiple=True,
    help="Your name or address in a chat or a mailbox. Repeat it if you go by several.",
)
@options.as_json
@options.model
def command(
    sources: tuple[str, ...], authors: tuple[str, ...], as_json: bool, **choice: Any
) -> None:
    """Add your own writing to the personal memory.

    A SOURCE is a file, a folder, a mailbox, a chat export, or git for your commits here. Learning
    it again adds only what is new.
    """
    model = inputs.open_model(choice)
    memory = foretype.paths.memory_file()
    with closing(foretype.Predictor(model, memory)) as predictor, Reporter() as report:
        learned = predictor.learn_source(
            foretype.Sources(*sources),
            encoding=choice["encoding"],
            field=choice["field"],
            author=list(authors),
            report=report,
        )
    if as_json:
        output.write_json({"sentences": learned})
    else:
        output.write_lines([f"Learned {output.counted(learned, 'new sentence')}."])
