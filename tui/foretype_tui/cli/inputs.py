"""What a command works on: its text, its model and its network."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype.errors import Error
from foretype_tui.cli import output
from foretype_tui.cli.options import given
from foretype_tui.cli.output import Reporter
from foretype_tui.display import order_name, visible
from foretype_tui.settings import load_settings, with_language

if TYPE_CHECKING:
    from foretype import Model, Predictor
    from foretype.neural.fetching import NeuralSource

_LONGEST_INPUT = 20_000_000  # bytes
_MAY_HOLD_TABLES = r"(?i)\.(csv|tsv|jsonl?|ndjson|zip|tar|tgz)\b"


def argument_text(words: Sequence[str], encoding: str | None = None) -> str:
    """Words that were not quoted are one text all the same."""
    text = " ".join(words)
    # Python turns bytes that the locale can't read into these surrogates.
    if any("\udc80" <= character <= "\udcff" for character in text):
        return decoded("The argument", os.fsencode(text), encoding)
    return text


def read_text(words: Sequence[str], options: dict[str, Any]) -> str:
    """The arguments or, without any, standard input less its last line end, or its `--field`."""
    if words:
        return argument_text(words, options["encoding"])
    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("Give some TEXT in quotes, or pipe it in.")
    data = sys.stdin.buffer.read(_LONGEST_INPUT + 1)
    if len(data) > _LONGEST_INPUT:
        raise foretype.SourceError(
            f"Standard input is over {output.file_size(_LONGEST_INPUT)}, too much to take token "
            "by token. For a long text, use `foretype eval -`."
        )
    text = decoded("standard input", data, options["encoding"])
    if options["field"] is not None and _is_table(text, options):
        return _column(text, options["field"])
    return text.removesuffix("\n").removesuffix("\r")


def decoded(name: str, data: bytes, encoding: str | None) -> str:
    """Some bytes as text, with a note if their encoding was guessed or they were damaged."""
    from foretype.text.sources import decode

    found = decode(data, encoding)
    if note := found.guessed or found.damaged:
        output.note(f"{name}: {note}")
    return found.readable


def _is_table(text: str, options: dict[str, Any]) -> bool:
    """`--field` may be meant for the model's source alone, and then plain text stays plain."""
    specs = model_specs(options)
    if not any(re.search(_MAY_HOLD_TABLES, spec) or Path(spec).is_dir() for spec in specs):
        return True
    header = re.split(r"[,;|\t]", text.partition("\n")[0].casefold())
    named = options["field"].casefold() in (cell.strip('" \r') for cell in header)
    return named or bool(re.match(r'[\s\[]*\{\s*"', text))


def _column(table: str, field: str) -> str:
    from foretype_corpora import CorpusError, ReadOptions, read_text

    try:
        options = ReadOptions("utf-8", field)
        return "\n\n".join(read_text("standard input", table.encode(), options))
    except CorpusError as error:
        raise foretype.SourceError(str(error)) from error


def model_specs(options: dict[str, Any]) -> Sequence[str]:
    return options["models"] or [load_settings().model]


def open_model(options: dict[str, Any]) -> Model:
    """The model that the values of `options.model` describe."""
    specs = model_specs(options)
    keywords = with_language(specs, given({**options, "models": None}))
    with Reporter() as report:
        return foretype.load_blend(specs, **keywords, report=report)


@contextmanager
def open_scorer(
    model: Model, personal: bool, network: NeuralSource = False
) -> Iterator[Model | Predictor]:
    """The model or, if `personal`, the model with the memory, which is only read."""
    if not (personal or network):
        yield model
        return
    memory = foretype.paths.memory_file() if personal else None
    with foretype.Predictor(model, memory, private=True, neural=network) as scorer:
        if scorer.problem:
            output.note(scorer.problem)
        yield scorer


def describe(model: Model, personal: bool = False, network: NeuralSource = False) -> str:
    if network:
        return f"{describe(model, personal)} · neural"
    if personal:
        return f"{model.name} and your memory"
    return f"{model.name} · {order_name(model.order)} · {model.smoothing}"


def chosen_network(values: dict[str, Any], *, by_setting: bool = False) -> NeuralSource:
    """Takes `options.neural` out of `values`. Only an editor turns it on `by_setting` alone."""
    wanted, network = values.pop("neural"), values.pop("network")
    if wanted is False or not (wanted or network or by_setting):
        return False
    settings = load_settings()
    source: NeuralSource = network or settings.network or True
    return source if wanted or network or settings.neural else False


def network_on_disk(values: dict[str, Any]) -> NeuralSource:
    """As `chosen_network`, after any download that the user agrees to."""
    if (source := chosen_network(values)) and not agrees_to_fetch(source):
        raise Error("The network was not downloaded. Leave out --neural to go on without it.")
    return source


def network_for_the_app(values: dict[str, Any]) -> NeuralSource:
    """The setting alone never keeps the app from opening."""
    asked_for = values["neural"] or values["network"]
    source = chosen_network(values, by_setting=True)
    try:
        return source if source and agrees_to_fetch(source) else False
    except Error as error:
        if asked_for:
            raise
        output.note(str(error))
        return False


def agrees_to_fetch(source: NeuralSource) -> bool:
    """True at once if there is nothing to download."""
    can_ask = sys.stdin.isatty() and sys.stderr.isatty()
    if (download := foretype.neural_download(source, ask_size=can_ask)) is None:
        return True
    if not can_ask:
        raise Error(download.advice)
    if agreed := click.confirm(visible(f"Download {download}?"), err=True):
        from foretype.neural.fetching import fetch_network

        with Reporter() as report:
            fetch_network(source, report)
    return agreed
