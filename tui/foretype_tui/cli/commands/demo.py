import re
import sys
from pathlib import Path

import click

from foretype.errors import Error
from foretype_tui.cli.neural import agrees_to_fetch
from foretype_tui.cli.parsing import Command

_COLUMNS, _ROWS = range(40, 501), range(10, 201)


def _size(context: click.Context, option: click.Parameter, value: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,3})[xX×](\d{1,3})", value)
    if not (match and int(match[1]) in _COLUMNS and int(match[2]) in _ROWS):
        raise click.BadParameter(
            f"{value!r} is not a size from {_COLUMNS[0]}x{_ROWS[0]} to {_COLUMNS[-1]}x{_ROWS[-1]}."
        )
    return int(match[1]), int(match[2])


@click.command(cls=Command)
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
    callback=_size,
    help="The size of a headless screen.",
)
def command(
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
    tour = playable(tour, lambda: not headless and agrees_to_fetch(True))
    models = load_models(tour, lambda line: print(line, file=sys.stderr))
    app = DemoApp(tour, models, screenshots, timed=not headless)
    app.run(headless=headless, size=size if headless else None)
    if app.failure:
        raise app.failure
    return app.return_code or 0
