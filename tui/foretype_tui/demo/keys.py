"""The keys that a tour presses, by the names that a terminal would give them."""

import unicodedata
from difflib import get_close_matches
from typing import NamedTuple

from textual.keys import KEY_NAME_REPLACEMENTS, Keys, key_to_character

from foretype.errors import Error

_NAMED = sorted({key.value for key in Keys if not key.value.startswith("<")} - {"return"})
_OTHER_NAMES = {"esc": "escape", "return": "enter"}
_TYPED_KEYS = {"\n": "enter", "\t": "tab", " ": "space"}


class Keystroke(NamedTuple):
    key: str
    character: str | None
    shown: str  # in the caption bar; empty for typing


def typed(text: str) -> list[Keystroke]:
    return [Keystroke(_name_of(character), character, "") for character in text]


def pressed(name: str) -> Keystroke:
    if len(name) == 1:
        return Keystroke(_name_of(name), name, _TYPED_KEYS.get(name, name))
    key = _OTHER_NAMES.get(name.lower(), name.lower())
    if key not in _NAMED:
        close = get_close_matches(key, _NAMED, 1)
        hint = f"Did you mean {close[0]!r}?" if close else "Keys look like a, tab, down or ctrl+g."
        raise Error(f"there is no key {name!r}. {hint}")
    return Keystroke(key, key_to_character(key), key)


def _name_of(character: str) -> str:
    if character.isalnum() or character in _TYPED_KEYS:
        return _TYPED_KEYS.get(character, character)
    name = unicodedata.name(character, "unknown").lower().replace("-", "_").replace(" ", "_")
    return KEY_NAME_REPLACEMENTS.get(name, name)
