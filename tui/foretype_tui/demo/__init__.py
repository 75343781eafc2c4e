"""Tours that play in the real app."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import foretype
from foretype.errors import Error, require
from foretype_tui.demo.tour import BUILT_IN, Tour, load_models, read_tour


def playable(tour: Tour, agrees: Callable[[], bool] = lambda: False) -> Tour:
    """Without the steps that need a neural part, unless it is here or the user `agrees`."""
    others = tuple(step for step in tour.steps if not step.neural)
    possible = others != tour.steps and foretype.has_neural_extra()
    if possible and (foretype.neural_download() is None or agrees()):
        return tour
    require(others, "Every step needs the neural part. See foretype download --help.")
    return replace(tour, steps=others)


def run_demo(
    script: Path | None,
    *,
    headless: bool,
    screenshots: Path | None,
    size: tuple[int, int],
    agrees_to_fetch: Callable[[bool], bool],
) -> int:
    """Check the whole tour, then play it. Returns the exit status."""
    tour = read_tour(script or BUILT_IN)
    if not headless and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise Error("A demo needs a terminal. To play it without one, add --headless.")
    tour = playable(tour, lambda: not headless and agrees_to_fetch(True))
    models = load_models(tour, lambda line: print(line, file=sys.stderr))
    from foretype_tui.demo.app import DemoApp

    app = DemoApp(tour, models, screenshots, timed=not headless)
    app.run(headless=headless, size=size if headless else None)
    if app.failure:
        raise app.failure
    return app.return_code or 0
