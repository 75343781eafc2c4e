"""The commands that fill, list and erase the personal memory."""

import sys
from contextlib import closing
from typing import IO, Any

import click

import foretype
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.output import Reporter


@options.command
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option(
    "--words",
    type=click.File("rb"),
    metavar="FILE",
    help="Add the word or name on each line, as it is spelled there.",
)
@click.option(
    "--author",
    "authors",
    metavar="NAME",
    multiple=True,
    help="Your name or address in a chat or a mailbox. Repeat it if you go by several.",
)
@options.as_json
@options.model
def learn_command(
    sources: tuple[str, ...],
    words: IO[bytes] | None,
    authors: tuple[str, ...],
    as_json: bool,
    **choice: Any,
) -> None:
    """Add your own writing, or a list of words, to the personal memory.

    A SOURCE is a file, a folder, a mailbox, a chat export, or git for your commits here. Learning
    it again adds only what is new.
    """
    if not (sources or words):
        raise click.UsageError("Give a SOURCE, or a list of words with --words FILE.")
    model, done, lines = inputs.open_model(choice), {}, []
    with foretype.Predictor(model, foretype.paths.memory_file()) as predictor, Reporter() as report:
        if words:
            listed = inputs.decoded("The list of words", words.read(), choice["encoding"])
            # Spelling checkers allow comments in their lists.
            named = [line for line in listed.splitlines() if not line.startswith("#")]
            done["words"] = predictor.add_words(named)
            lines.append(f"Added {output.counted(done['words'], 'new word')}.")
        if sources:
            done["sentences"] = predictor.learn_source(
                foretype.Sources(*sources),
                encoding=choice["encoding"],
                field=choice["field"],
                author=list(authors),
                report=report,
            )
            lines.append(f"Learned {output.counted(done['sentences'], 'new sentence')}.")
    if as_json:
        output.write_json(done)
    else:
        output.write_lines(lines)


@options.command
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--undo", is_flag=True, help="Offer and learn a forgotten word again.")
@options.as_json
def forget_command(words: tuple[str, ...], undo: bool, as_json: bool) -> None:
    """Erase a word from the memory, and stop offering it.

    A phrase in quotes is forgotten as a whole, and its words stay.
    """
    named = [inputs.argument_text([word]) for word in words]
    with closing(foretype.Memory(foretype.paths.memory_file())) as memory:
        for word in named:
            if not undo:
                memory.forget(word)
            elif not memory.allow(word):
                raise foretype.OptionError(f"“{word}” was not forgotten.")
    if as_json:
        output.write_json({"allowed" if undo else "forgotten": named})
    else:
        output.write_lines(f"{'Allowed' if undo else 'Forgot'} “{word}”." for word in named)


@options.command
@click.option("--search", metavar="TEXT", help="Only the words that hold this.")
@options.limit
@click.option("--export", is_flag=True, help="Print all that is stored, as JSON.")
@click.option(
    "--clear", is_flag=True, help="Erase it, your drafts and models cached from your files."
)
@click.option("-y", "--yes", is_flag=True, help="Clear without asking.")
@options.as_json
def memory_command(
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
        _show(words, options.SCREENFUL if limit is None else limit)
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
