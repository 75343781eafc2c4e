"""How arguments are read, the options that commands share, and checks on them.

Options are named as the engine's keywords.
"""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from foretype.errors import Error
from foretype.ngram.smoothing import ALIASES, MAX_ORDER
from foretype.pipeline.methods import SMOOTHING
from foretype.text.tokenizers import TOKENIZERS
from foretype_tui.answers import read_path, read_shares, read_whole

Function = TypeVar("Function", bound=Callable[..., Any])

SCREENFUL = 20  # rows
_OPTION = re.compile(r"--[A-Za-z][\w-]*(=.*)?|-[A-Za-z]\S*", re.DOTALL)


class Command(click.Command):
    """Tells options from text, so that "- milk" and "-5 degrees" need no `--` before them."""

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


class Whole(click.ParamType):  # type: ignore[type-arg]
    """Like click.IntRange, with plainer errors."""

    name = "N"

    def __init__(self, least: int, most: int | None = None) -> None:
        self.least, self.most = least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if (number := read_whole(str(value), self.least, self.most)) is None:
            span = f"from {self.least} to {self.most}" if self.most else f"of {self.least} or more"
            self.fail(f"{value!r} is not a whole number {span}.", param, ctx)
        return number


class Method(click.Choice):  # type: ignore[type-arg]
    """A smoothing method, also by a textbook's name for it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(ALIASES.get(value.lower(), value), param, ctx)


ORDER = Whole(1, MAX_ORDER)
TOKENIZER = click.Choice(TOKENIZERS, case_sensitive=False)
METHOD = Method(SMOOTHING, case_sensitive=False)


def together(*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Without those that were left out, so that the engine's defaults hold."""
    return {name: value for name, value in options.items() if value is not None}


def _shares(value: str) -> tuple[float, ...]:
    if (shares := read_shares(value)) is None:
        raise click.BadParameter(f"{value!r} is not a ratio such as 80/10/10.")
    return shares


def _parameter(value: str) -> float | tuple[float, ...]:
    try:
        numbers = tuple(map(float, value.split(",")))
    except ValueError:
        raise click.BadParameter(f"{value!r} is not a number, or several with commas.") from None
    return numbers if len(numbers) > 1 else numbers[0]


def output_path(value: str) -> Path:
    if value in ("", "-"):
        raise click.BadParameter("Give a name to write to.")
    return read_path(value)


def output(
    name: str, metavar: str, about: str, required: bool = True
) -> Callable[[Function], Function]:
    names = "-o", "--output", name
    return click.option(*names, required=required, metavar=metavar, type=output_path, help=about)


def command(function: Callable[..., Any]) -> Command:
    # A decorator from click keeps the first help that it sees, so each command needs its own.
    return click.command(cls=Command)(function)


force = click.option("--force", is_flag=True, help="Replace the files of an earlier run.")
limit = click.option(
    "--limit",
    type=Whole(0),
    help=f"List at most N.  [default: {SCREENFUL} on a terminal, else all]",
)
neural = together(
    click.option("--neural/--no-neural", default=None, help="Add a pretrained network."),
    click.option("--network", metavar="NAME", help="That network, by its hub name or folder."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
personal = click.option("--personal", is_flag=True, help="Also use your personal memory.")
sources = click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
tokenizer = together(
    click.option("--tokenizer", type=TOKENIZER, metavar="NAME", help=f"{', '.join(TOKENIZERS)}."),
    click.option("--language", metavar="CODES", help="A language such as de, or several: de,en."),
)
reading = together(
    click.option("--encoding", metavar="NAME", help="The text's encoding, such as cp1252."),
    click.option("--field", metavar="NAME", help="The text column of a CSV or JSON Lines file."),
)
vocabulary = together(
    click.option("--min-count", type=Whole(1), help="Turn words seen fewer times into <unk>."),
    click.option("--vocab-size", type=Whole(1), help="Keep only the N commonest words."),
)
training = together(
    click.option("--order", type=ORDER, help=f"The n of the n-grams, 1 to {MAX_ORDER}."),
    click.option("--smoothing", type=METHOD, metavar="NAME", help=f"{', '.join(SMOOTHING)}."),
    click.option(
        "--parameter",
        metavar="X",
        type=_parameter,
        help="Lidstone's gamma, a fixed discount, or jelinek-mercer's lambdas: 0.9,0.6,0.2.",
    ),
    tokenizer,
    vocabulary,
    reading,
)
model = together(
    click.option(
        "-m",
        "--model",
        "models",
        multiple=True,
        metavar="MODEL",
        help="A model or ARPA file, corpus name, text file or folder. "
        "Repeat to blend: -m austen:0.6 -m alice:0.4.",
    ),
    training,
)
splitting = together(
    click.option(
        "--split",
        "ratio",
        default="80/10/10",
        show_default=True,
        metavar="RATIO",
        type=_shares,
        help="Shares of train, dev and test.",
    ),
    click.option("--striped", is_flag=True, help="Take each part from all through the text."),
)


def check_destination(path: Path, sources: Iterable[str], *, is_text: bool = False) -> None:
    """A text file is also an input if it lies in a folder that is one."""
    folder = Path(os.path.realpath(path)).parent
    if path.is_dir():
        raise Error(f"{path} is a folder. Give a file name.")
    if not folder.is_dir():
        raise Error(f"There is no folder {folder} to write {path.name} in. Create it first.")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise Error(f"Can't write {path}: Permission denied. Choose another place.")
    places = [path, *Path(os.path.realpath(path)).parents] if is_text else [path]
    inputs = [each for each in map(read_path, sources) if each.exists()]
    if path.exists() and any(place.samefile(each) for place in places for each in inputs):
        raise Error(f"{path} is also an input, and would be lost. Write to another file.")
