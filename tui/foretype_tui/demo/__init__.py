"""Tours that play in the real app."""

import sys
from pathlib import Path

from foretype.errors import Error
from foretype_tui.demo.tour import BUILT_IN, load_models, read_tour


def run_demo(
    script: Path | None, *, headless: bool, screenshots: Path | None, size: tuple[int, int]
) -> int:
    """Check the whole tour, then play it. Returns the exit status."""
    tour = read_tour(script or BUILT_IN)
    if not headless and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise Error("A demo needs a terminal. To play it without one, add --headless.")
    models = load_models(tour, lambda line: print(line, file=sys.stderr))
    from foretype_tui.demo.app import DemoApp

    app = DemoApp(tour, models, screenshots, timed=not headless)
    app.run(headless=headless, size=size if headless else None)
    if app.failure:
        raise app.failure
    return app.return_code or 0
