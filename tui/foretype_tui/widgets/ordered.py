"""Screens that take their keys strictly in the order they were pressed.

Textual passes a key through several queues, so that in a burst a binding runs after letters
that were typed later. The app hands keys to these screens directly, one at a time.
"""

import unicodedata

from textual.events import Key, Paste
from textual.screen import Screen


class OrderedKeys:
    """A mixin for a screen."""

    async def take(self, event: Key | Paste) -> None:
        if isinstance(event, Paste):
            self.take_paste(event.text)
        elif event.character and _types(event.key, event.character):
            await self.take_character(event.character)
        else:
            await self.run_binding(event.key)

    async def run_binding(self, key: str) -> None:
        assert isinstance(self, Screen)
        if active := self.active_bindings.get(key):
            await self.app.run_action(active.binding.action, active.node)

    async def take_character(self, character: str) -> None:
        raise NotImplementedError

    def take_paste(self, text: str) -> None:
        raise NotImplementedError


def _types(key: str, character: str) -> bool:
    """Wider than `Key.is_printable`, which drops joiners and no-break spaces."""
    chord = any(modifier in key for modifier in ("ctrl+", "alt+", "super+"))
    return not chord and unicodedata.category(character[0]) != "Cc"
