from contextlib import closing

import click

import foretype
from foretype_tui.cli import inputs, options, output
from foretype_tui.cli.parsing import Command


@click.command(cls=Command)
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@options.as_json
def command(words: tuple[str, ...], as_json: bool) -> None:
    """Erase a word from the memory, and stop offering it.

    A phrase in quotes is forgotten as a whole, and its words stay.
    """
    forgotten = [inputs.argument_text([word]) for word in words]
    with closing(foretype.Memory(foretype.paths.memory_file())) as memory:
        for word in forgotten:
            memory.forget(word)
    if as_json:
        output.write_json({"forgotten": forgotten})
    else:
        output.write_lines(f"Forgot “{word}”." for word in forgotten)
