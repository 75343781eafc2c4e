"""Tells options from text, so that "- milk" and "-5 degrees" need no `--` before them."""

import re
from typing import Any

import click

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
