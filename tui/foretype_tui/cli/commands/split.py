from pathlib import Path
from typing import Any

import click

import foretype
from foretype_tui.cli import options, output, screen
from foretype_tui.cli.output import Reporter
from foretype_tui.cli.parsing import Command

_NAMES = {2: ("train", "test"), 3: ("train", "dev", "test")}


@click.command(cls=Command)
@options.sources
@click.option(
    "-o",
    "--output",
    "folder",
    required=True,
    metavar="DIR",
    callback=options.expanded,
    help="The folder for train.txt, dev.txt and test.txt.",
)
@options.splitting
@click.option("--force", is_flag=True, help="Replace the files of an earlier split.")
@options.tokenizer
@options.reading
@options.as_json
def command(
    sources: tuple[str, ...],
    folder: Path,
    ratio: tuple[float, ...],
    force: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Divide a text into train, dev and test files.

    The files hold a tokenised sentence a line, as KenLM reads it. Two shares, such as 90/10,
    make train and test.
    """
    from foretype.text.sources import SourceReader

    source = foretype.Sources(*sources)
    reading = SourceReader(source)
    private = reading.is_private()
    by_characters = reading.tokenizer_name(settings["tokenizer"]) == "characters"
    paths = [folder / f"{name}.txt" for name in _NAMES[len(ratio)]]
    _prepare(folder, paths, sources, force)
    with Reporter() as report:
        parts = foretype.split(source, ratio, **settings, report=report)
    files = []
    for path, part in zip(paths, parts, strict=True):
        lines = (("" if by_characters else " ").join(tokens) + "\n" for tokens in part)
        chunks = (line.encode(errors="replace") for line in lines)
        foretype.write_atomically(path, chunks, owner_only=private)
        files.append({"file": str(path), "sentences": len(part), "tokens": sum(map(len, part))})
    if as_json:
        output.write_json(files)
        return
    if output.on_terminal():
        rows = [
            [str(each["file"]), f"{each['sentences']:,}", f"{each['tokens']:,}"] for each in files
        ]
        screen.table(list(files[0]), rows, "<>>")
    else:
        output.write_rows(each.values() for each in files)
    output.note(
        f"Train on these with --tokenizer {'characters' if by_characters else 'whitespace'}."
    )


def _prepare(folder: Path, paths: list[Path], sources: tuple[str, ...], force: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise foretype.Error(f"{folder} is a file. Give a folder to write in.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        options.check_destination(path, sources, is_text=True)
        if path.exists() and not force:
            raise foretype.Error(f"{path} exists. Choose another folder, or add --force.")
