from pathlib import Path
from typing import Any

import click

import foretype
from foretype_tui.cli import neural, options
from foretype_tui.cli.commands import COMMANDS, command_named
from foretype_tui.cli.parsing import Command


class _Main(Command):
    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_usage("foretype", "[OPTIONS] [+LINE] [FILE]")
        formatter.write_usage("foretype", "COMMAND [ARGUMENTS]...", prefix=" " * len("Usage: "))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands (each has its own --help)"):
            formatter.write_dl(
                [(name, command_named(name).get_short_help_str(70)) for name in COMMANDS]
            )
        super().format_options(ctx, formatter)


@click.command(cls=_Main)
@click.argument("file", required=False, type=click.Path(readable=False, path_type=Path))
@click.option("--private", is_flag=True, help="Write nothing but the file that you save.")
@click.option("--inline", is_flag=True, help="Open under the prompt, and print the text.")
@click.option("--line", type=int, hidden=True)  # +LINE arrives as this
@neural.options
@options.model
@click.version_option(foretype.__version__, message="foretype %(version)s")
def command(
    file: Path | None,
    private: bool,
    inline: bool,
    line: int | None,
    models: tuple[str, ...],
    **model: Any,
) -> int:
    """Autocomplete and text generation from n-gram counts that you can see.

    Without a command it opens the app, and with FILE it edits that file. +12 starts at line 12.
    """
    from foretype_tui.launch import run_app

    network = neural.for_the_app(model)
    return run_app(
        file,
        models,
        options.given(model),
        private=private,
        neural=network,
        inline=inline,
        line=line,
        encoding=model["encoding"],
    )
