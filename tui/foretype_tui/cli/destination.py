"""Checks on a file that a command will write, made before the long work starts."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

import foretype
from foretype.errors import Error
from foretype_tui.answers import read_path


def expanded(context: click.Context, option: click.Parameter, value: str | None) -> Path | None:
    if value in ("", "-"):
        raise click.BadParameter("Give a name to write to.")
    return None if value is None else read_path(value)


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


def check_replaceable(path: Path, *, arpa: bool) -> None:
    """Only a file of the same kind is replaced: `-o *.txt` must not cost anyone a text."""
    if not path.is_file() or not path.stat().st_size:
        return
    if foretype.format_of(path) != ("arpa" if arpa else "native"):
        kind = "an ARPA" if arpa else "a model"
        raise Error(f"{path} exists and is not {kind} file. Choose another name, or delete it.")
