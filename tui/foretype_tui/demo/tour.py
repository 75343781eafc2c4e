"""Reads a tour from TOML and checks every step, so that no mistake shows in front of a room."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from textual.keys import Keys, _character_to_key, key_to_character
from textual.theme import BUILTIN_THEMES

import foretype
from foretype import Model
from foretype.errors import Error, require
from foretype.neural.fetching import has_neural_extra
from foretype.text.sources import decode
from foretype_tui.app import ForetypeApp
from foretype_tui.display import visible

BUILT_IN = Path(__file__).with_name("tour.toml")
_LARGEST_FILE = 1_000_000  # bytes
_LONGEST_WAIT = 600  # seconds
_LONGEST_CAPTION = 150  # characters: two lines at 80 columns
_OPTIONS = ("order", "smoothing", "tokenizer", "parameter")
# Each field's types, and how to say so.
_FIELDS: dict[str, tuple[list[type], str]] = {
    **dict.fromkeys(("caption", "type", "write", "screen", "picture"), ([str], "text in quotes")),
    **dict.fromkeys(("smoothing", "tokenizer"), ([str], "text in quotes")),
    **dict.fromkeys(("press", "model"), ([str, list], "text in quotes")),
    **dict.fromkeys(("wait", "parameter"), ([int, float], "a number")),
    "order": ([int], "a number"),
    "neural": ([bool], "true or false"),
}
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
    return _character_to_key(character)


@dataclass(frozen=True)
class ModelChoice:
    specs: tuple[str, ...] = ("everyday",)
    options: tuple[tuple[str, Any], ...] = ()


@dataclass(frozen=True)
class Scene:
    caption: str  # the one before's, unless the step has its own
    model: ModelChoice | None
    screen: str | None
    strokes: tuple[Keystroke | str, ...]  # a text is written with the help of suggestions
    wait: float  # seconds to stay once the keys are in
    picture: str  # the name of its screenshot
    neural: bool = False  # it turns the neural part on, and is left out where there is none


@dataclass(frozen=True)
class Tour:
    name: str
    theme: str
    steps: tuple[Scene, ...]


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise Error(visible(f"{place}: {error}", multiline=True)) from error


def read_tour(path: Path) -> Tour:
    with _blaming(path.name):
        table = _read_table(path)
        _check_names(table, ("step", "theme"))
        theme, tables = table.get("theme", "textual-dark"), table.get("step")
        _check_names([str(theme)], tuple(BUILTIN_THEMES), "theme")
        listed = isinstance(tables, list) and all(isinstance(each, dict) for each in tables)
        require(listed and tables, "it has no steps. Start each one with a line [[step]].")
    steps: list[Scene] = []
    for number, fields in enumerate(table["step"], 1):
        with _blaming(f"{path.name}, step {number}"):
            step = _step(fields, f"{number:02}", steps[-1].caption if steps else "", path.parent)
            taken = any(each.picture.lower() == step.picture.lower() for each in steps)
            require(not taken, f"an earlier picture is called {step.picture!r}. Rename one.")
        steps.append(step)
    return Tour(path.name, theme, tuple(steps))


def _read_table(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise Error(f"{error.strerror}. Give the path of a tour's TOML file.") from error
    require(len(data) <= _LARGEST_FILE, "a tour is at most 1 MB. Is this the right file?")
    text = decode(data).text
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        before = text.split("\n")[: int(line[1]) if line else None]
        step = sum(each.strip().startswith("[[step") for each in before)
        raise Error(f"{f'step {step} is ' if step else ''}not valid TOML. {error}.") from error


def _check_names(given: Any, known: tuple[str, ...], kind: str = "field") -> None:
    for name in given:
        if name not in known:
            close = get_close_matches(name.lower(), known, 1)
            hint = f"Did you mean {close[0]!r}?" if close else f"There are {', '.join(known)}."
            raise Error(f"there is no {kind} {name!r}. {hint}")


def _step(fields: Mapping[str, Any], number: str, caption: str, folder: Path) -> Scene:
    require(fields, "it is empty. Give it a caption, type, press, model or wait.")
    _check_names(fields, tuple(_FIELDS))
    for name, value in fields.items():
        types, wanted = _FIELDS[name]
        mixed = isinstance(value, list) and not all(isinstance(each, str) for each in value)
        require(type(value) in types and not mixed, f"{name} must be {wanted}.")
    screen = fields.get("screen", "write" if "write" in fields else None)
    if screen is not None:
        _check_names([screen], tuple(ForetypeApp.MODES), "screen")
    require(screen == "write" or "write" not in fields, f"write is not for {screen}. Use type.")
    strokes: list[Keystroke | str] = []
    for name, value in fields.items():  # in the order they are written
        if name == "type":
            strokes += typed(value)
        elif name == "write":
            strokes.append(value)
        elif name == "press":
            strokes += map(pressed, value.split() if isinstance(value, str) else value)
    caption = " ".join(fields.get("caption", caption).split())
    require(
        len(caption) <= _LONGEST_CAPTION,
        f"a caption holds {_LONGEST_CAPTION} characters, not {len(caption)}. Split the step.",
    )
    wait = fields.get("wait", 1 + len(fields.get("caption", "")) / 25)
    require(0 <= wait <= _LONGEST_WAIT, f"wait must be from 0 to {_LONGEST_WAIT} seconds.")
    picture = fields.get("picture", number)
    require(re.fullmatch(r"[\w-]{1,60}", picture), "name a picture with letters, digits and -.")
    model = _model(fields, folder)
    return Scene(caption, model, screen, tuple(strokes), wait, picture, fields.get("neural", False))


def _model(fields: Mapping[str, Any], folder: Path) -> ModelChoice | None:
    options = tuple((name, fields[name]) for name in _OPTIONS if name in fields)
    if "model" not in fields:
        if options:
            raise Error(
                f'{options[0][0]} belongs to a model. Add a line such as model = "everyday".'
            )
        return None
    specs = [fields["model"]] if isinstance(fields["model"], str) else fields["model"]
    require(specs and all(specs) and "-" not in specs, "model must name a corpus or a file.")
    return ModelChoice(tuple(_beside(folder, spec) for spec in specs), options)


def _beside(folder: Path, spec: str) -> str:
    """A file is looked for beside the tour. A spec may end in a weight."""
    names = filter(None, (spec, spec.rpartition(":")[0]))
    return str(folder / spec) if any((folder / name).exists() for name in names) else spec


def playable(tour: Tour, agrees: Callable[[], bool] = lambda: False) -> Tour:
    """Without the steps that need a neural part, unless it is here or the user `agrees`."""
    others = tuple(step for step in tour.steps if not step.neural)
    possible = others != tour.steps and has_neural_extra()
    if possible and (foretype.neural_download() is None or agrees()):
        return tour
    require(others, "Every step needs the neural part. See foretype download --help.")
    return replace(tour, steps=others)


def load_models(tour: Tour, announce: Callable[[str], None]) -> dict[ModelChoice, Model]:
    """Every model is opened before the first step, so a missing one is known at once."""
    models: dict[ModelChoice, Model] = {}
    first, *later = (step.model for step in tour.steps)
    for number, choice in enumerate([first or ModelChoice(), *later], 1):
        if choice and choice not in models:
            announce(visible(f"Opening {' + '.join(choice.specs)}…"))
            with _blaming(f"{tour.name}, step {number}"):
                models[choice] = foretype.load_blend(choice.specs, **dict(choice.options))
    return models
