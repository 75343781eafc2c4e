from contextlib import closing

import click

import foretype
from foretype_tui.cli import inputs, options, output
from foretype_tui.cli.parsing import Command


@click.command(cls=Command)
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--undo", is_flag=True, help="Offer and learn a forgotten word again.")
@options.as_json
def command(words: tuple[str, ...], undo: bool, as_json: bool) -> None:
    """Erase a word from the memory, and stop offering it.

    A phrase in quotes is forgotten as a whole, and its words stay.
    """
    named = [inputs.argument_text([word]) for word in words]
    with closing(foretype.Memory(foretype.paths.memory_file())) as memory:
        for word in named:
            if not undo:
                memory.forget(word)
            elif not memory.allow(word):
                raise foretype.OptionError(f"“{word}” was not forgotten.")
    if as_json:
        output.write_json({"allowed" if undo else "forgotten": named})
    else:
        output.write_lines(f"{'Allowed' if undo else 'Forgot'} “{word}”." for word in named)
