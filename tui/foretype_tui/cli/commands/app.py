import gc
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype.errors import Error
from foretype_tui.cli import neural, options
from foretype_tui.cli.commands import COMMANDS, command_named
from foretype_tui.cli.parsing import Command
from foretype_tui.settings import load_settings

if TYPE_CHECKING:
    from foretype_tui.app import ForetypeApp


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
    gc.disable()  # starting makes many objects and no garbage
    from foretype_tui.app import ForetypeApp
    from foretype_tui.file import TextFile, holds_secrets
    from foretype_tui.live import NORMAL, PRIVATE, LiveModel

    opened = TextFile.open(file, model["encoding"]) if file else None
    storage = PRIVATE if private else NORMAL
    if opened and holds_secrets(opened.path):
        storage = PRIVATE._replace(caches_models=storage.caches_models)
    live = LiveModel(load_settings(), storage, neural.for_the_app(model))
    live.specs, live.options = list(models or [live.settings.model]), options.given(model)
    return run(ForetypeApp(live=live, file=opened, inline=inline, line=line))


def run(app: "ForetypeApp") -> int:
    """Runs the app until the user leaves, and gives the exit status."""
    from foretype_tui.write.screen import WriteScreen

    def terminate(number: int, frame: object) -> None:
        app.exit(return_code=128 + number)

    def hang_up(number: int, frame: object) -> None:
        """The terminal is gone, and an orderly exit would wait on it."""
        if app.screen_stack:
            WriteScreen.of(app).controller.close()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise Error("The app needs a terminal. For pipes, see the commands in foretype --help.")
    if sys.platform == "win32" and not sys.stdout.isatty():
        raise Error("On Windows the app draws on standard output, so it can't be redirected.")
    signal.signal(signal.SIGTERM, terminate)
    signal.signal(signal.SIGINT, terminate)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, hang_up)
    app.call_later(app.set_timer, 1, _collect_often)  # by when a saved model has opened
    if (text := app.run(inline=app.inline)) is not None:
        print(text)
    if app.failure:
        raise app.failure
    return app.return_code or 0


def _collect_often() -> None:
    """Makes garbage collections brief: a command's rare, large collections would stall a key."""
    gc.freeze()
    gc.set_threshold(700, 10, 100)
    gc.enable()
