import click

import foretype
from foretype_tui.cli import output
from foretype_tui.cli.output import Reporter
from foretype_tui.cli.parsing import Command
from foretype_tui.settings import load_settings


@click.command(cls=Command)
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """Fetch the pretrained network that --neural uses.

    NAME is another one on the Hugging Face hub. It prints the folder that holds the files.
    """
    with Reporter() as report:
        folder = foretype.fetch_network(name or load_settings().network or True, report)
    output.write_rows([[str(folder)]])
