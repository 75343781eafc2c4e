"""Starts the app from the command line."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foretype.errors import Error
from foretype_tui.app import ForetypeApp
from foretype_tui.file import TextFile, holds_secrets
from foretype_tui.live import NORMAL, PRIVATE, LiveModel
from foretype_tui.settings import load_settings
from foretype_tui.write.screen import WriteScreen

if TYPE_CHECKING:
    from foretype import NeuralSource

_STARTING = 1.0  # seconds, in which a saved model has usually opened


def run_app(
    file: Path | None,
    models: Sequence[str],
    options: Mapping[str, Any],
    *,
    private: bool,
    neural: NeuralSource = False,
    inline: bool,
    encoding: str | None,
    line: int | None = None,
) -> int:
    """Run until the user leaves, and return the exit status."""
    gc.disable()  # starting makes many objects and no garbage
    settings, opened = load_settings(), TextFile.open(file, encoding) if file else None
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise Error("The app needs a terminal. For pipes, see the commands in foretype --help.")
    if sys.platform == "win32" and not sys.stdout.isatty():
        raise Error("On Windows the app draws on standard output, so it can't be redirected.")
    storage = PRIVATE if private else NORMAL
    if opened and holds_secrets(opened.path):
        storage = PRIVATE._replace(caches_models=storage.caches_models)
    live = LiveModel(settings, storage, neural)
    live.specs, live.options = list(models or [settings.model]), dict(options)
    app = ForetypeApp(live=live, file=opened, inline=inline, line=line)
    app.call_later(app.set_timer, _STARTING, _collect_often)
    _keep_draft_on_signals(app)
    text = app.run(inline=inline)
    if app.failure:
        raise app.failure
    if text is not None:
        print(text)
    return app.return_code or 0


def _collect_often() -> None:
    """And so briefly: a command's rare, large collections would stall a key for frames."""
    gc.freeze()
    gc.set_threshold(700, 10, 100)
    gc.enable()


def _keep_draft_on_signals(app: ForetypeApp) -> None:
    def terminate(number: int, frame: object) -> None:
        app.exit(return_code=128 + number)

    def hang_up(number: int, frame: object) -> None:
        """The terminal is gone, and an orderly exit would wait on it."""
        if app.screen_stack:
            WriteScreen.of(app).controller.close()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    signal.signal(signal.SIGTERM, terminate)
    signal.signal(signal.SIGINT, terminate)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, hang_up)
