"""The part of the app that talks to the terminal: its keyboard, its clipboard and toasts."""

import os
import re
from typing import Any

from textual.app import App
from textual.driver import Driver
from textual.notifications import SeverityLevel

from foretype_tui.display import NOT_TEXT, visible

_KITTY_KEYBOARD = re.compile(r"\x1b\[[<>]\d*u")  # turns the protocol on or off


class TerminalApp(App[str]):
    _copied = ""

    def _build_driver(self, *arguments: Any, **options: Any) -> Driver:
        """Never ask for kitty's keyboard protocol.

        Under it, Textual garbles an input method's text and misses Ctrl+S on a Russian layout.
        TEXTUAL_DISABLE_KITTY_KEY won't do: the inline and Windows drivers ask all the same.
        """
        driver = super()._build_driver(*arguments, **options)
        write = driver.write

        def write_unless_kitty(data: str) -> None:
            if not _KITTY_KEYBOARD.fullmatch(data):
                write(data)

        driver.write = write_unless_kitty  # type: ignore[method-assign]
        return driver

    @property
    def clipboard(self) -> str:
        return self._copied

    def copy_to_clipboard(self, text: str) -> None:
        self._send_to_clipboard(text)

    def copy(self, text: str) -> None:
        self.say(self._send_to_clipboard(text))

    def _send_to_clipboard(self, text: str) -> str:
        """Returns what to tell the user. A damaged byte stays itself only inside the app."""
        self._copied = text
        text = text.translate(NOT_TEXT)
        super().copy_to_clipboard(text)
        if self.is_headless or "TMUX" not in os.environ:
            return "Copied. If your terminal blocks that, select with Shift and the mouse."
        if _copy_in_tmux(text):
            return "Copied to tmux's buffer, and to the clipboard if your terminal allows it."
        return "To copy out of tmux, run `tmux set -g set-clipboard on`, then copy again."

    def say(self, message: object, severity: SeverityLevel = "information") -> None:
        """A toast that shows `message` as text, never as markup."""
        timeout = 3 if severity == "information" else 10
        text = visible(str(message), multiline=True)
        self.notify(text, severity=severity, timeout=timeout, markup=False)


def _copy_in_tmux(text: str) -> bool:
    """By default tmux ignores a program's request to set the clipboard, but takes a command."""
    import subprocess

    command = ["tmux", "load-buffer", "-w", "-"]
    try:
        subprocess.run(command, input=text.encode(), capture_output=True, timeout=2, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True
