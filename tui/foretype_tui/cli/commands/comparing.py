"""The commands that hold out part of a text, and that try models on it."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype.pipeline.methods import SMOOTHING
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.output import Reporter
from foretype_tui.display import number, order_name, parameter_text, percent
from foretype_tui.plot import Curve, fit_curves, method_curves, plot

if TYPE_CHECKING:
    from foretype import Comparison, Row

_STYLES = {"axis": screen.MUTED, "other": "", "training": screen.WARNING, "chosen": screen.ACCENT}
_PART_NAMES = {2: ("train", "test"), 3: ("train", "dev", "test")}


def _orders(value: str) -> list[int]:
    orders: list[int] = []
    for item in value.replace(",", " ").split():
        ends = list(map(options.ORDER, item.split("-", 1)))
        orders += range(min(ends), max(ends) + 1)
    return orders


def _methods(value: str) -> list[str]:
    names = SMOOTHING if value == "all" else value.replace(",", " ").split()
    return list(map(options.METHOD, names))


@options.command
@options.sources
@click.option(
    "--orders", multiple=True, metavar="LIST", type=_orders, help="2,3,5 or 1-5 (the default)."
)
@click.option(
    "--methods",
    multiple=True,
    metavar="LIST",
    type=_methods,
    help="Such as katz,kneser-ney, or all. The default is all but mixture.",
)
@click.option("--dev", metavar="FILE", help="Tune and choose on this, not on a part of SOURCE.")
@click.option("--test", metavar="FILE", help="Measure the winner on this, not on a part of SOURCE.")
@options.splitting
@options.tokenizer
@options.vocabulary
@options.reading
@options.neural
@options.as_json
def compare_command(sources: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Try orders and smoothing methods on a held-out split.

    Parameters are tuned and the winner is chosen on dev. Only the winner meets the test part.
    """
    network = inputs.network_on_disk(settings)
    for name in ("orders", "methods"):  # each may be repeated
        settings[name] = list(chain(*settings[name])) if settings[name] else None
    with Reporter() as report:
        keywords = options.given(settings)
        result = foretype.compare(
            foretype.Sources(*sources), **keywords, neural=network, report=report
        )
    if as_json:
        names = ["rows", "best", "test", "sentences", "unknown_rate"]
        names += ["neural"] if network else []
        output.write_json({name: getattr(result, name) for name in names})
    else:
        if output.on_terminal():
            _show_grid("Training perplexity", "", result, lambda row: row.train_perplexity)
            aside = "on dev, without unknown words; lower is better"
            _show_grid("Held-out perplexity", aside, result, lambda row: row.dev_perplexity)
        else:
            output.write_rows([output.field_values(result.best), *map(_plain, result.rows), ()])
        _show_plots(result)
        _show_winner(result)
    screen.note_zero(result.test.zero)
    screen.note_overlap(result.test)


def _plain(row: Row) -> list[object]:
    return list((output.field_values(row) | {"parameter": parameter_text(row.parameter)}).values())


def _show_grid(title: str, aside: str, result: Comparison, value: Callable[[Row], float]) -> None:
    lines: dict[str, list[screen.Cell]] = {}
    for row in result.rows:
        figure = number(value(row), 1 if value(row) < 1000 else 0)
        cell = (figure, screen.GOOD if row == result.best else "")
        lines.setdefault(row.smoothing, [row.smoothing]).append(cell)
    orders = [f"{order}-gram" for order in sorted({row.order for row in result.rows})]
    screen.heading(title, aside)
    screen.table(["", *orders], lines.values(), "<" + ">" * len(orders))
    screen.line()


def _show_plots(result: Comparison) -> None:
    best = result.best.smoothing
    methods = method_curves(result.rows, best)
    if len(methods[0].points) < 2:
        return
    if len(methods) > 1:
        _show_plot("Held-out perplexity against order", methods, 20)
    _show_plot(f"Perplexity against order, for {best}", fit_curves(result.rows, best), 13)


def _show_plot(title: str, curves: list[Curve], height: int) -> None:
    screen.heading(title, "log scale")
    for pieces in plot(curves, min(shutil.get_terminal_size().columns - 4, 70), height):
        screen.line("  ", *((text, _STYLES[role]) for text, role in pieces))
    screen.line()


def _show_winner(result: Comparison) -> None:
    best, test = result.best, result.test
    tuned = "" if best.parameter is None else f"with --parameter {parameter_text(best.parameter)}"
    screen.heading(f"Best on dev: {best.smoothing} {order_name(best.order)}", tuned)
    unknown = f"{number(test.perplexity, 2)} with the {percent(test.unknown_rate)} unknown words"
    parts = " / ".join(f"{count:,}" for count in result.sentences)
    screen.figures(
        ("dev perplexity", number(best.dev_perplexity, 2), ""),
        ("test perplexity", number(test.perplexity_known, 2), unknown if test.unknown else ""),
        ("sentences", f"{sum(result.sentences):,}", f"train / dev / test = {parts}"),
    )
    if trial := result.neural:
        screen.section("With the neural part", f"on the first {trial.tokens:,} tokens of test")
        alone = f"{number(trial.alone, 2)} without it"
        screen.figures(("test perplexity", number(trial.with_neural, 2), alone))


@options.command
@options.sources
@options.output("folder", "DIR", "The folder for train.txt, dev.txt and test.txt.")
@options.splitting
@options.force
@options.tokenizer
@options.reading
@options.as_json
def split_command(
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
    from foretype.support.files import write_atomically
    from foretype.text.sources import SourceReader

    source = foretype.Sources(*sources)
    reading = SourceReader(source)
    private = reading.is_private()
    by_characters = reading.tokenizer_name(settings["tokenizer"]) == "characters"
    paths = [folder / f"{name}.txt" for name in _PART_NAMES[len(ratio)]]
    if folder.exists() and not folder.is_dir():
        raise foretype.Error(f"{folder} is a file. Give a folder to write in.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        options.check_destination(path, sources, is_text=True)
        if path.exists() and not force:
            raise foretype.Error(f"{path} exists. Choose another folder, or add --force.")
    with Reporter() as report:
        parts = foretype.split(source, ratio, **settings, report=report)
    files = []
    for path, part in zip(paths, parts, strict=True):
        lines = (("" if by_characters else " ").join(tokens) + "\n" for tokens in part)
        chunks = (line.encode(errors="replace") for line in lines)
        write_atomically(path, chunks, owner_only=private)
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
