"""The commands that keep running: the app, the language server and the demo."""

import gc
import re
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype.errors import Error
from foretype_tui.cli import inputs, options
from foretype_tui.cli.commands import COMMANDS, command_named
from foretype_tui.settings import load_settings

if TYPE_CHECKING:
    from foretype_tui.app import ForetypeApp

_COLUMNS, _ROWS = range(40, 501), range(10, 201)


class _Main(options.Command):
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
@options.neural
@options.model
@click.version_option(foretype.__version__, message="foretype %(version)s")
def app_command(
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
    live = LiveModel(load_settings(), storage, inputs.network_for_the_app(model))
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
    # Textual draws on standard error, but takes its size from standard output, or else 80 by 24.
    output = sys.__stdout__
    sys.__stdout__ = output if sys.stdout.isatty() else sys.__stderr__  # type: ignore[misc]
    try:
        text = app.run(inline=app.inline)
    finally:
        sys.__stdout__ = output  # type: ignore[misc]
    if text is not None:
        print(text)
    if app.failure:
        raise app.failure
    return app.return_code or 0


def _collect_often() -> None:
    """Makes garbage collections brief: a command's rare, large collections would stall a key."""
    gc.freeze()
    gc.set_threshold(700, 10, 100)
    gc.enable()


@options.command
@click.option("--private", is_flag=True, help="Learn nothing, and write nothing.")
@click.option("--surprise", is_flag=True, help="Mark surprising words with inlay hints.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
@options.neural
@options.model
def lsp_command(private: bool, surprise: bool, models: tuple[str, ...], **model: Any) -> None:
    """Suggest in Neovim, Helix or Emacs, as a language server.

    The editor starts it, and they talk over standard input and output.
    """
    from foretype_tui.live import NORMAL, PRIVATE, LiveModel
    from foretype_tui.lsp.server import Server

    def load() -> LiveModel:
        values = dict(model)
        network = inputs.chosen_network(values, by_setting=True)
        live = LiveModel(load_settings(), PRIVATE if private else NORMAL, network)
        live.load(models, options.given(values))
        return live

    Server(load, surprise).serve()


def _size(value: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,3})[xX×](\d{1,3})", value)
    if not (match and int(match[1]) in _COLUMNS and int(match[2]) in _ROWS):
        raise click.BadParameter(
            f"{value!r} is not a size from {_COLUMNS[0]}x{_ROWS[0]} to {_COLUMNS[-1]}x{_ROWS[-1]}."
        )
    return int(match[1]), int(match[2])


@options.command
@click.argument("script", required=False, type=click.Path(readable=False, path_type=Path))
@click.option("--headless", is_flag=True, help="Play without a terminal.")
@click.option(
    "--screenshots",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save a picture of each step in this folder.",
)
@click.option(
    "--size",
    default="100x30",
    show_default=True,
    metavar="COLUMNSxROWS",
    type=_size,
    help="The size of a headless screen.",
)
def demo_command(
    script: Path | None, headless: bool, screenshots: Path | None, size: tuple[int, int]
) -> int:
    """Play the tour, or your own TOML script, in the real app.

    Space pauses, the arrows step, and Esc hands you the keyboard.
    """
    from foretype_tui.demo.app import DemoApp
    from foretype_tui.demo.tour import BUILT_IN, load_models, playable, read_tour

    tour = read_tour(script or BUILT_IN)
    if not headless and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise Error("A demo needs a terminal. To play it without one, add --headless.")
    tour = playable(tour, lambda: not headless and inputs.agrees_to_fetch(True))
    models = load_models(tour, lambda line: print(line, file=sys.stderr))
    app = DemoApp(tour, models, screenshots, timed=not headless)
    app.run(headless=headless, size=size if headless else None)
    if app.failure:
        raise app.failure
    return app.return_code or 0
