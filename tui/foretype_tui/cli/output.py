"""Plain text and JSON on standard output; notes and progress on standard error."""

from __future__ import annotations

import codecs
import io
import math
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from foretype_tui.display import visible

if TYPE_CHECKING:
    import rich.progress

    from foretype import Progress


UNREAD = "foretype.unread"  # marks a run that went on without a file that it should have read

# For a locale that lacks the symbols of our tables and plots.
_LOOK_ALIKES = {"-": "−–─━", "x": "×", ".": "·…", '"': "“”", "'": "’′", "#": "█▉▊▋▌"}
_LOOK_ALIKES |= {"|": "▍▎▏│┃", "+": "┤└┬╭╮╰╯┏┓┗┛", "*": "●", "o": "○", "@": "◉", "_": "␣"}
_LOOK_ALIKES |= {"2": "₂", "inf": "∞", "lambda": "λ", "gamma": "γ", "alpha": "α"}
_IN_ASCII = {symbol: plain for plain, symbols in _LOOK_ALIKES.items() for symbol in symbols}


def prepare_streams() -> None:
    """Lets any text be written, whatever the locale."""
    codecs.register_error("foretype", _stand_in)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the shell
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="foretype")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _IN_ASCII.get(character) or ascii(character)[1:-1], error.start + 1


def on_terminal() -> bool:
    return sys.stdout.isatty()


def note(message: str) -> None:
    sys.stdout.flush()  # keeps the order where both streams go to one place
    print(visible(message, multiline=True), file=sys.stderr)


def write_lines(lines: Iterable[str]) -> None:
    _write(visible(line, multiline=True) for line in lines)


def write_rows(rows: Iterable[Iterable[object]]) -> None:
    """A line for each row, with tabs between the values."""
    _write("\t".join(map(_plain, row)) for row in rows)


def _write(lines: Iterator[str]) -> None:
    while batch := list(islice(lines, 1000)):  # a call for each line would take most of the time
        sys.stdout.write("\n".join(batch) + "\n")


def _plain(value: object) -> str:
    if isinstance(value, float):
        return f"{value:z.8g}"
    if isinstance(value, tuple):
        return visible(" ".join(value))
    return "" if value is None else visible(str(value))


def write_json(value: object) -> None:
    print(as_json(value))


def as_json(value: object) -> str:
    import json

    import msgspec

    unicode = codecs.lookup(sys.stdout.encoding).name == "utf-8"
    # msgspec's own writer refuses a file's name that is not valid Unicode.
    text = json.dumps(msgspec.to_builtins(value, enc_hook=float), ensure_ascii=not unicode)
    if "Infinity" in text or "NaN" in text:
        text = re.sub(r'("(?:[^"\\]|\\.)*+")|-?Infinity|NaN', lambda at: at[1] or "null", text)
    # json leaves DEL, the C1 controls and lone surrogates as they are.
    controls = set() if text.isprintable() else {each for each in text if visible(each) != each}
    return (
        text.translate({ord(each): f"\\u{ord(each):04x}" for each in controls})
        if controls
        else text
    )


def field_values(result: Any) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in fields(result)}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def file_size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{math.ceil(size / 1e3)} kB"


class Reporter:
    """`with Reporter() as report`. Quick work reports nothing, and so never imports Rich."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        self._run = click.get_current_context().meta

    def __enter__(self) -> Reporter:
        return self

    def __exit__(self, *exception: object) -> None:
        self._hide()

    def __call__(self, progress: Progress) -> None:
        if progress.unread:
            self._run[UNREAD] = True
        if progress.fraction is None:
            self._hide()
            note(progress.message)
        elif sys.stderr.isatty():
            self._bar = bar = self._bar or _bar()
            message = visible(progress.message)
            bar.update(bar.task_ids[0], description=message, completed=progress.fraction)
            bar.start()

    def _hide(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def _bar() -> rich.progress.Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    bar = Progress(
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=1)
    return bar
