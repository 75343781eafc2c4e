"""Each command is a module here with a `command` in it, imported only when it is needed."""

from importlib import import_module

import click

COMMANDS = (
    "suggest",
    "score",
    "generate",
    "explain",
    "table",
    "train",
    "eval",
    "filter",
    "compare",
    "split",
    "ngrams",
    "export",
    "corpora",
    "download",
    "learn",
    "forget",
    "memory",
    "lsp",
    "demo",
)


def command_named(name: str) -> click.Command:
    command: click.Command = import_module(f"{__name__}.{name}").command
    return command
