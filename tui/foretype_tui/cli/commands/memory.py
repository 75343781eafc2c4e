import sys
from contextlib import closing

import click

import foretype
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.parsing import Command

_SCREENFUL = 20


@click.command(cls=Command)
@click.option("--search", metavar="TEXT", help="Only the words that hold this.")
@click.option(
    "--limit",
    type=options.Whole(0),
    help=f"List at most N.  [default: {_SCREENFUL} on a terminal, else all]",
)
@click.option("--export", is_flag=True, help="Print all that is stored, as JSON.")
@click.option(
    "--clear", is_flag=True, help="Erase it, your drafts and models cached from your files."
)
@click.option("-y", "--yes", is_flag=True, help="Clear without asking.")
@options.as_json
def command(
    search: str | None, limit: int | None, export: bool, clear: bool, yes: bool, as_json: bool
) -> None:
    """List, export or clear what was learned from you."""
    if (search is not None or limit is not None) + export + clear > 1:
        raise click.UsageError(
            "--export and --clear act on the whole memory. Use each by itself; "
            "`foretype forget` erases one word."
        )
    if clear:
        _clear(yes, as_json)
        return
    path = foretype.paths.memory_file()
    with closing(foretype.Memory(path if path.exists() else None)) as memory:
        if export:
            output.write_json(memory.export())
            return
        words = memory.words(inputs.argument_text([search or ""]))
    if as_json:
        output.write_json([{"word": word, "count": count} for word, count in words[:limit]])
    elif not words:
        hint = "Nothing is learned yet. Write in the app, or run `foretype learn`."
        output.note(f"No learned word holds “{search}”." if search else hint)
    elif output.on_terminal():
        _show(words, _SCREENFUL if limit is None else limit)
    else:
        output.write_rows(words[:limit])


def _show(words: list[tuple[str, int]], limit: int) -> None:
    screen.heading(output.counted(len(words), "word"), str(foretype.paths.memory_file()))
    screen.table((), ([(word, screen.STRONG), f"{count:,}"] for word, count in words[:limit]), "<>")
    if len(words) > limit:
        screen.line((f"  … and {len(words) - limit:,} more; --limit N shows them", screen.MUTED))


def _clear(yes: bool, as_json: bool) -> None:
    if not yes:
        if sys.stdin is None or not sys.stdin.isatty():
            raise click.UsageError("Clearing can't be undone. Add --yes to confirm it.")
        question = "Erase the memory, unsaved drafts and models cached from your files?"
        if not click.confirm(question, err=True):
            raise foretype.Error("Not confirmed, so nothing was erased.")
    erased = [str(path) for path in foretype.erase()]
    if as_json:
        output.write_json({"erased": erased})
    else:
        output.write_lines([f"Erased {path}" for path in erased] or ["There was nothing to erase."])
