from typing import IO, Any

import click

import foretype
from foretype_tui.cli import inputs, options, output
from foretype_tui.cli.output import Reporter
from foretype_tui.cli.parsing import Command


@click.command(cls=Command)
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option(
    "--words",
    type=click.File("rb"),
    metavar="FILE",
    help="Add the word or name on each line, as it is spelled there.",
)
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
    sources: tuple[str, ...],
    words: IO[bytes] | None,
    authors: tuple[str, ...],
    as_json: bool,
    **choice: Any,
) -> None:
    """Add your own writing, or a list of words, to the personal memory.

    A SOURCE is a file, a folder, a mailbox, a chat export, or git for your commits here. Learning
    it again adds only what is new.
    """
    if not (sources or words):
        raise click.UsageError("Give a SOURCE, or a list of words with --words FILE.")
    model, done, lines = inputs.open_model(choice), {}, []
    with foretype.Predictor(model, foretype.paths.memory_file()) as predictor, Reporter() as report:
        if words:
            done["words"] = predictor.add_words(_lines(words, choice["encoding"]))
            lines.append(f"Added {output.counted(done['words'], 'new word')}.")
        if sources:
            done["sentences"] = predictor.learn_source(
                foretype.Sources(*sources),
                encoding=choice["encoding"],
                field=choice["field"],
                author=list(authors),
                report=report,
            )
            lines.append(f"Learned {output.counted(done['sentences'], 'new sentence')}.")
    if as_json:
        output.write_json(done)
    else:
        output.write_lines(lines)


def _lines(file: IO[bytes], encoding: str | None) -> list[str]:
    """The lines of a list of words, less the comments that spelling checkers allow in theirs."""
    decoded = foretype.decode(file.read(), encoding)
    if note := decoded.guessed or decoded.damaged:
        output.note(f"The list of words: {note}")
    return [line for line in decoded.readable.splitlines() if not line.startswith("#")]
