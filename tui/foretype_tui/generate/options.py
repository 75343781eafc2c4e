"""The options of sampling: how each is read, turned, shown and written as a command's flag."""

from __future__ import annotations

import math
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rich.text import Text
from textual.geometry import Size

from foretype.errors import OptionError, require
from foretype_tui.answers import read_whole
from foretype_tui.display import parameter_text, visible
from foretype_tui.widgets.lines import Page, Pane, clickable, fitted, spread
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints

Values = Mapping[str, Any]  # by the options' names, which are those of `Model.generate`


@dataclass(frozen=True)
class SamplingOption:
    name: str
    key: str
    label: str
    about: str
    default: Any = None
    read: Callable[[str], Any] | None = None  # None for a switch
    stops: Sequence[Any] = ()  # what turning it goes through, in rising order
    unset: str = "–"
    shapes_a_draw: bool = False  # so that it also applies when stepping

    @property
    def identifier(self) -> str:
        return "generate." + self.name.replace("_", "-")

    def parse(self, text: str) -> Any:
        assert self.read is not None
        return self.read(text) if text.strip() else self.default

    def typed(self, value: Any) -> str:
        """The inverse of `parse`."""
        if isinstance(value, tuple):
            return ", ".join(value)
        if isinstance(value, float):
            return str(value).removesuffix(".0")
        return "" if value is None else str(value)

    def shown(self, value: Any) -> str:
        if self.read is None:
            return "on" if value else "off"
        return self.typed(value) or self.unset

    def turned(self, value: Any, step: int) -> Any:
        if self.read is None:
            return step > 0
        if not self.stops:
            return value
        if value is None:
            return self.stops[min(max(self.stops.index(None) + step, 0), len(self.stops) - 1)]
        none = -math.inf if self.stops[0] is None else math.inf
        beyond = [
            stop
            for stop in self.stops[::step]
            if (none if stop is None else stop) * step > value * step
        ]
        return beyond[0] if beyond else value


def _whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if (number := read_whole(text, least, most)) is None:
            raise OptionError(f"Give a whole number from {least} to {most:,}.")
        return number

    return read


def _decimal(least: float, most: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        problem = f"Give a number from {least:g} to {most:g}."
        try:
            value = float(text.replace(",", "."))
        except ValueError as error:
            raise OptionError(problem) from error
        require(least <= value <= most, problem)
        return value

    return read


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


_LENGTHS = (3, 5, 8, 12, 16, 20, 30, 50)
_TEMPERATURES = (0.1, 0.3, 0.5, 0.7, 0.85, 1.0, 1.2, 1.5, 2.0, 3.0, 5.0)

# fmt: off
OPTIONS = {option.name: option for option in (
    SamplingOption("prompt", "p", "prompt", "The words that each sentence starts with.",
        "", str, shapes_a_draw=True),
    SamplingOption("include", "i", "include",
        "Words or phrases to build through, with commas between.", (), _phrases),
    SamplingOption("avoid", "a", "avoid", "Words or phrases never to draw, with commas between.",
        (), _phrases, shapes_a_draw=True),
    SamplingOption("seed", "d", "seed", "Fixes the dice. Leave it empty for a new seed each time.",
        None, _whole(0, 2**63), unset="new", shapes_a_draw=True),
    SamplingOption("temperature", "t", "temperature",
        "Below 1 favours likely words; above 1, rare ones.",
        1.0, _decimal(0, 100), _TEMPERATURES, shapes_a_draw=True),
    SamplingOption("top_k", "k", "top-k", "Draw only from the k likeliest tokens.",
        None, _whole(1, 10**6), (1, 2, 3, 5, 10, 20, 50, 100, None), shapes_a_draw=True),
    SamplingOption("top_p", "u", "top-p", "Draw only from the likeliest tokens that add up to p.",
        None, _decimal(0.001, 1), (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, None), shapes_a_draw=True),
    SamplingOption("greedy", "g", "greedy", "Always take the likeliest token.",
        False, shapes_a_draw=True),
    SamplingOption("smoothed", "m", "smoothed", "Draw from the whole vocabulary, seen here or not.",
        False, shapes_a_draw=True),
    SamplingOption("original", "o", "original",
        "Turn down sentences that recite the training text.", False),
    SamplingOption("min_length", "l", "min-length", "The least number of tokens in a sentence.",
        None, _whole(1, 1000), (None, *_LENGTHS)),
    SamplingOption("max_length", "x", "max-length", "The greatest number of tokens in a sentence.",
        None, _whole(1, 1000), (*_LENGTHS, None)),
    SamplingOption("max_characters", "h", "characters",
        "The greatest number of characters in a result.",
        None, _whole(1, 10**5), (40, 60, 80, 100, 140, 200, 280, 500, None)),
    SamplingOption("sentences", "r", "sentences",
        "Above 1, each result is a paragraph of that many.",
        1, _whole(1, 20), range(1, 21)),
    SamplingOption("count", "n", "count", "How many results a batch has.",
        8, _whole(1, 100), (1, 2, 3, 5, 8, 12, 20, 50, 100)),
)}
# fmt: on
DEFAULTS: Values = {name: option.default for name, option in OPTIONS.items()}


def repeat_command(specs: Sequence[str], options: Values, values: Values) -> str:
    """The shell command that prints the same batch."""
    turned = {name: value for name, value in values.items() if value != DEFAULTS[name]}
    prompt = turned.pop("prompt", "")
    turned.pop("count", None)
    words = [word for spec in specs for word in ("-m", spec)]
    for name, value in {**options, "count": values["count"], **turned}.items():
        flag = "-n" if name == "count" else "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif name == "parameter" and value is not None:
            words += [flag, parameter_text(value)]
        elif value is not None:
            for each in value if isinstance(value, tuple) else [value]:
                words += [flag, str(each)]
    if prompt:
        words = [*words, "--", prompt] if prompt.startswith("-") else [prompt, *words]
    return shlex.join(["foretype", "generate", *words])


# When the options lie across the screen, each of these starts a row.
_ROW_STARTS = ("prompt", "temperature", "original", "sentences")
_TEXTS = ("prompt", "include", "avoid")
_TOP_ROW = 45  # cells that the first row takes without its texts
_COLUMN = 50  # cells; in a narrower panel they stand in a column


class OptionsPanel(Pane):
    values: Values = DEFAULTS
    keys: Mapping[str, str] = {}
    chosen = "temperature"
    stepping = False

    def page(self, width: int) -> Page:
        options = list(OPTIONS.values())
        if width < _COLUMN and self.size.height > len(_ROW_STARTS):
            lines = [
                spread(self._label(option), self._value(option, width - 15), width)
                for option in options
            ]
            lines = [clickable(line, index) for index, line in enumerate(lines)]
            about = self.wrap(Text(OPTIONS[self.chosen].about, MUTED), width)
            place = list(OPTIONS).index(self.chosen)
            return Page([*lines, Text(), *about], range(place, place + 1))
        texts = sum(bool(self.values[name]) for name in _TEXTS)
        most = max((width - _TOP_ROW) // max(texts, 1), 8)
        cells = [
            clickable(Text.assemble(self._label(option), " ", self._value(option, most)), index)
            for index, option in enumerate(options)
        ]
        lines, chosen = [], range(0)
        for name, cell in zip(OPTIONS, cells, strict=True):
            if name in _ROW_STARTS or lines[-1].cell_len + 2 + cell.cell_len > width + 1:
                lines.append(cell)
            else:
                lines[-1] = Text.assemble(lines[-1], "  ", cell)
            if name == self.chosen:
                chosen = range(len(lines) - 1, len(lines))
        return Page(lines, chosen)

    def _label(self, option: SamplingOption) -> Text:
        idle = self.stepping and not option.shapes_a_draw
        style = UNDERLINE + BOLD if option.name == self.chosen else MUTED
        key = (self.keys.get(option.name, ""), MUTED if idle else tints(self.app).accent + BOLD)
        return Text.assemble(key, " ", (option.label, style))

    def _value(self, option: SamplingOption, most: int) -> Text:
        value = self.values[option.name]
        turned = value != option.default and (option.shapes_a_draw or not self.stepping)
        text = Text(visible(option.shown(value)), tints(self.app).primary + BOLD if turned else "")
        return fitted(text, min(text.cell_len, most))


class CommandPanel(Pane):
    command = ""
    copy_key = ""

    def page(self, width: int) -> Page:
        if not self.command:
            return Page([])
        *lines, last = self.wrap(Text.assemble(("$ ", MUTED), visible(self.command)), width)
        hint = Text(f"{self.copy_key} copies", MUTED)
        fits = last.cell_len + hint.cell_len < width
        return Page([*lines, spread(last, hint, width) if fits else last])

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(len(self.page(width - 1).lines), 1)
