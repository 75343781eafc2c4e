"""The options that turn the neural part on, and the question before its download."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype.errors import Error
from foretype_tui.cli import output
from foretype_tui.cli.options import together
from foretype_tui.cli.output import Reporter
from foretype_tui.display import visible
from foretype_tui.settings import load_settings

if TYPE_CHECKING:
    from foretype import NeuralSource

options = together(
    click.option("--neural/--no-neural", default=None, help="Add a pretrained network."),
    click.option("--network", metavar="NAME", help="That network, by its hub name or folder."),
)


def chosen(values: dict[str, Any], *, by_setting: bool = False) -> NeuralSource:
    """Takes the two options out of `values`. Only an editor turns it on `by_setting` alone."""
    wanted, network = values.pop("neural"), values.pop("network")
    if wanted is False or not (wanted or network or by_setting):
        return False
    settings = load_settings()
    source: NeuralSource = network or settings.network or True
    return source if wanted or network or settings.neural else False


def on_disk(values: dict[str, Any]) -> NeuralSource:
    """As `chosen`, after any download that the user agrees to."""
    if (source := chosen(values)) and not agrees_to_fetch(source):
        raise Error("The network was not downloaded. Leave out --neural to go on without it.")
    return source


def for_the_app(values: dict[str, Any]) -> NeuralSource:
    """The setting alone never keeps the app from opening."""
    asked_for = values["neural"] or values["network"]
    source = chosen(values, by_setting=True)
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
        with Reporter() as report:
            foretype.fetch_network(source, report)
    return agreed
