from typing import Any

import click

from foretype_tui.cli import neural, options
from foretype_tui.cli.parsing import Command


@click.command(cls=Command)
@click.option("--private", is_flag=True, help="Learn nothing, and write nothing.")
@click.option("--surprise", is_flag=True, help="Mark surprising words with inlay hints.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
@neural.options
@options.model
def command(private: bool, surprise: bool, models: tuple[str, ...], **model: Any) -> None:
    """Suggest in Neovim, Helix or Emacs, as a language server.

    The editor starts it, and they talk over standard input and output.
    """
    from foretype_tui.live import NORMAL, PRIVATE, LiveModel
    from foretype_tui.lsp.server import Server
    from foretype_tui.settings import load_settings

    def load() -> LiveModel:
        values = dict(model)
        network = neural.chosen(values, by_setting=True)
        live = LiveModel(load_settings(), PRIVATE if private else NORMAL, network)
        live.load(models, options.given(values))
        return live

    Server(load, surprise).serve()
