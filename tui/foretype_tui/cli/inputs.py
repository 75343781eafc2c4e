"""What a command works on: its text and its model."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype_tui.cli import output
from foretype_tui.cli.options import given
from foretype_tui.cli.progress import Reporter
from foretype_tui.display import order_name
from foretype_tui.settings import load_settings

if TYPE_CHECKING:
    from foretype import Model, Predictor

_LONGEST_INPUT = 20_000_000  # bytes


def argument_text(words: Sequence[str], encoding: str | None = None) -> str:
    """Words that were not quoted are one text all the same."""
    text = " ".join(words)
    # Python turns bytes that the locale can't read into these surrogates.
    if any("\udc80" <= character <= "\udcff" for character in text):
        return foretype.decode(os.fsencode(text), encoding).text
    return text


def read_text(words: Sequence[str], encoding: str | None) -> str:
    """The arguments or, without any, standard input less its last line end."""
    if words:
        return argument_text(words, encoding)
    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("Give some TEXT in quotes, or pipe it in.")
    data = sys.stdin.buffer.read(_LONGEST_INPUT + 1)
    if len(data) > _LONGEST_INPUT:
        raise foretype.SourceError(
            f"Standard input is over {output.file_size(_LONGEST_INPUT)}, too much to take token "
            "by token. For a long text, use `foretype eval -`."
        )
    text = foretype.decode(data, encoding).text
    return text.removesuffix("\n").removesuffix("\r")


def model_specs(options: dict[str, Any]) -> Sequence[str]:
    return options["models"] or [load_settings().model]


def open_model(options: dict[str, Any]) -> Model:
    """The model that the values of `options.model` describe."""
    keywords = given({**options, "models": None})
    with Reporter() as report:
        return foretype.load_blend(model_specs(options), **keywords, report=report)


@contextmanager
def open_scorer(model: Model, personal: bool) -> Iterator[Model | Predictor]:
    """The model or, if `personal`, the model with the memory, which is only read."""
    if not personal:
        yield model
        return
    with closing(foretype.Predictor(model, foretype.paths.memory_file(), private=True)) as scorer:
        if scorer.problem:
            output.note(scorer.problem)
        yield scorer


def describe(model: Model, personal: bool = False) -> str:
    if personal:
        return f"{model.name} and your memory"
    return f"{model.name} · {order_name(model.order)} · {model.smoothing}"
