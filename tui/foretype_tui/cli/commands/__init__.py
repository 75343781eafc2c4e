"""Decides which command is meant, or whether the arguments name a file for the app.

The command NAME is the `NAME_command` of a module here, which is imported only when it is needed.
"""

import os
import re
from importlib import import_module

import click

from foretype_tui.cli.options import operand_places

_MODULES = {
    "suggest": ["suggest"],
    "generate": ["generate"],
    "scoring": ["score", "eval"],
    "filter": ["filter"],
    "teaching": ["explain", "table", "ngrams"],
    "models": ["train", "export", "corpora", "download"],
    "comparing": ["compare", "split"],
    "memory": ["learn", "forget", "memory"],
    "app": ["lsp", "demo"],
}
COMMANDS = {name: module for module, names in _MODULES.items() for name in names}
_OTHER_WORDS = {"evaluate": "eval", "perplexity": "eval", "predict": "suggest"}


def command_named(name: str) -> click.Command:
    module = import_module(f"{__name__}.{COMMANDS.get(name, name)}")
    command: click.Command = getattr(module, f"{name}_command")
    return command


def choose(arguments: list[str]) -> tuple[str, click.Command, list[str]]:
    """The name to show, the command, and the arguments that are left for it."""
    if arguments and arguments[0] in COMMANDS:
        return f"foretype {arguments[0]}", command_named(arguments[0]), arguments[1:]
    if arguments[:1] in (["help"], ["version"]) and not os.path.lexists(arguments[0]):
        return choose([*arguments[1:], f"--{arguments[0]}"])
    app = command_named("app")
    places = operand_places(app, arguments)
    if places and "--" not in arguments[: places[0]]:
        place, word = places[0], arguments[places[0]]
        if word in COMMANDS:
            return choose([word, *arguments[:place], *arguments[place + 1 :]])
        if re.fullmatch(r"\+\d+", word) and (len(places) > 1 or not os.path.lexists(word)):
            return "foretype", app, [f"--line={word}", *arguments[:place], *arguments[place + 1 :]]
        if not os.path.lexists(word):
            _refuse_mistyped(word, alone=len(places) == 1)
    return "foretype", app, arguments


def _refuse_mistyped(word: str, *, alone: bool) -> None:
    from rapidfuzz.distance import OSA

    # One letter missing, added, wrong or misplaced. `report` is a file, not a typo of `export`.
    near = [name for name in COMMANDS if len(name) > 3 and OSA.distance(word.lower(), name) <= 1]
    if meant := near[0] if near else _OTHER_WORDS.get(word):
        raise click.UsageError(
            f"No command or file is named {word!r}. Did you mean `foretype {meant}`?"
            + (f" For a new file, write ./{word}" if alone else "")
        )
    if not alone:
        raise click.UsageError(f"No command is named {word!r}, and the app edits one file.")
