"""Reads the command line: which command is meant, and which words are options.

Text such as "- milk" and "-5 degrees" needs no `--` before it.
"""

import os
import re
from typing import Any

import click

from foretype_tui.cli.commands import COMMANDS, command_named

_OPTION = re.compile(r"--[A-Za-z][\w-]*(=.*)?|-[A-Za-z]\S*", re.DOTALL)


class Command(click.Command):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.context_settings["help_option_names"] = ["-h", "--help"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        places = set(operand_places(self, args))
        end = args.index("--") if "--" in args else len(args)
        options = [word for place, word in enumerate(args[:end]) if place not in places]
        if options and options[-1] in _taking_values(self):
            # Its value may be missing, and the `--` must not be taken for it.
            return super().parse_args(ctx, args)
        return super().parse_args(ctx, [*options, "--", *(args[place] for place in sorted(places))])


def operand_places(command: click.Command, arguments: list[str]) -> list[int]:
    """Where the arguments stand that are neither options nor their values."""
    taking_values = _taking_values(command)
    places: list[int] = []
    words = enumerate(arguments)
    for place, word in words:
        if word == "--":
            places += (later for later, _ in words)
        elif word in taking_values:
            next(words, None)
        elif not _OPTION.fullmatch(word):
            places.append(place)
    return places


def _taking_values(command: click.Command) -> set[str]:
    options = (each for each in command.params if isinstance(each, click.Option))
    return {name for option in options if not option.is_flag for name in option.opts}


_OTHER_WORDS = {"evaluate": "eval", "perplexity": "eval", "predict": "suggest"}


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
    from difflib import get_close_matches

    close = get_close_matches(word.lower(), COMMANDS, cutoff=0.75)
    near = [name for name in close if _within_one_typo(word.lower(), name)]
    if meant := near[0] if near else _OTHER_WORDS.get(word):
        raise click.UsageError(
            f"No command or file is named {word!r}. Did you mean `foretype {meant}`?"
            + (f" For a new file, write ./{word}" if alone else "")
        )
    if not alone:
        raise click.UsageError(f"No command is named {word!r}, and the app edits one file.")


def _within_one_typo(typed: str, name: str) -> bool:
    """One letter missing, added, wrong or misplaced. `report` is a file, not a typo of `export`."""
    from difflib import ndiff

    changes = sum(line[0] != " " for line in ndiff(typed, name))
    wrong = len(typed) == len(name) and sum(map(str.__ne__, typed, name)) == 1
    return changes <= 1 or wrong or sorted(typed) == sorted(name)
