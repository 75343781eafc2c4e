"""The keyboard, where Textual would misread it or take its keys out of order.

This leans on Textual's private parser, so pyproject.toml bounds Textual's minor version.
"""

import re
import unicodedata
from collections.abc import Iterable

from textual import _xterm_parser
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.app import SystemCommand
from textual.driver import Driver
from textual.events import Key, Paste
from textual.message import Message
from textual.screen import Screen

_KITTY_KEYBOARD = re.compile(r"\x1b\[[<>]\d*u")  # turns the protocol on or off
# Escape and a letter or digit, less the one that begins a sequence and the two that move by words.
_ALT_KEY = re.compile(r"\x1b(?![Obf])([0-9A-Za-z])")


class Parser(XTermParser):
    """Textual's own finds keys inside a paste, and reads Alt+1 as the `¡` that a Mac would type."""

    _pasted: list[str] | None = None  # while a paste is arriving
    _latest = ""  # as many characters as a paste's marker has

    def feed(self, data: str) -> Iterable[Message]:
        for character in data or [""]:  # no data means the end of the input
            self._latest = self._latest[1 - len(BRACKETED_PASTE_START) :] + character
            if self._pasted is None:
                yield from super().feed(character)
                self._pasted = [] if self._latest == BRACKETED_PASTE_START else None
                continue
            self._pasted.append(character)
            if self._latest == BRACKETED_PASTE_END:
                text, self._pasted = "".join(self._pasted).removesuffix(self._latest), None
                list(super().feed(self._latest))  # to Textual, the paste was empty
                yield Paste(text.replace("\0", ""))  # Windows puts NULs into a paste

    def _sequence_to_key_events(self, sequence: str, alt: bool = False) -> Iterable[Key]:
        if chord := _ALT_KEY.fullmatch(sequence):
            sequence, alt = chord[1], True
        return super()._sequence_to_key_events(sequence, alt)


# Textual's drivers take no parser. Each imports this name, when an app first needs the driver.
_xterm_parser.XTermParser = Parser  # type: ignore[misc]


def without_kitty_keyboard(driver: Driver) -> Driver:
    """The driver, kept from asking for kitty's keyboard protocol.

    Under it, Textual garbles an input method's text and misses Ctrl+S on a Russian layout.
    TEXTUAL_DISABLE_KITTY_KEY won't do: the inline and Windows drivers ask all the same.
    """
    write = driver.write

    def write_unless_kitty(data: str) -> None:
        if not _KITTY_KEYBOARD.fullmatch(data):
            write(data)

    driver.write = write_unless_kitty  # type: ignore[method-assign]
    return driver


class OrderedScreen(Screen[None]):
    """A screen to which the app hands its keys directly, one at a time.

    Textual passes a key through several queues, so that in a burst a binding runs after letters
    that were typed later.
    """

    async def take(self, event: Key | Paste) -> None:
        if isinstance(event, Paste):
            self.take_paste(event.text)
        elif event.character and _types(event.key, event.character):
            await self.take_character(event.character)
        else:
            await self.run_binding(event.key)

    async def run_binding(self, key: str) -> None:
        if active := self.active_bindings.get(key):
            await self.app.run_action(active.binding.action, active.node)

    async def take_character(self, character: str) -> None:
        self.take_paste(character)

    def take_paste(self, text: str) -> None:
        """Does nothing, unless the screen has a use for text."""

    def commands(self) -> Iterable[SystemCommand]:
        """The screen's own entries in the palette."""
        return []


def _types(key: str, character: str) -> bool:
    """Wider than `Key.is_printable`, which drops joiners and no-break spaces."""
    chord = any(modifier in key for modifier in ("ctrl+", "alt+", "super+"))
    return not chord and unicodedata.category(character[0]) != "Cc"
