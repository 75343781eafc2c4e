from __future__ import annotations

import shutil
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype_tui.cli import neural, options, output, screen
from foretype_tui.cli.output import Reporter
from foretype_tui.cli.parsing import Command
from foretype_tui.display import number, order_name, parameter_text, percent
from foretype_tui.plot import Curve, fit_curves, method_curves, plot

if TYPE_CHECKING:
    from foretype import Comparison, Row

_STYLES = {"axis": screen.MUTED, "other": "", "training": screen.WARNING, "chosen": screen.ACCENT}


def _items(values: tuple[str, ...]) -> list[str]:
    return ",".join(values).replace(",", " ").split()


def _orders(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> list[int] | None:
    orders: list[int] = []
    for item in _items(values):
        ends = [options.ORDER.convert(end, option, context) for end in item.split("-", 1)]
        orders += range(min(ends), max(ends) + 1)
    return orders if values else None


def _methods(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> list[str] | None:
    if values == ("all",):
        return list(foretype.SMOOTHING)
    methods = [options.METHOD.convert(name, option, context) for name in _items(values)]
    return methods if values else None


@click.command(cls=Command)
@options.sources
@click.option(
    "--orders", multiple=True, metavar="LIST", callback=_orders, help="2,3,5 or 1-5 (the default)."
)
@click.option(
    "--methods",
    multiple=True,
    metavar="LIST",
    callback=_methods,
    help="Such as katz,kneser-ney, or all. The default is all but mixture.",
)
@click.option("--dev", metavar="FILE", help="Tune and choose on this, not on a part of SOURCE.")
@click.option("--test", metavar="FILE", help="Measure the winner on this, not on a part of SOURCE.")
@options.splitting
@options.tokenizer
@options.vocabulary
@options.reading
@neural.options
@options.as_json
def command(sources: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Try orders and smoothing methods on a held-out split.

    Parameters are tuned and the winner is chosen on dev. Only the winner meets the test part.
    """
    network = neural.on_disk(settings)
    with Reporter() as report:
        keywords = options.given(settings)
        result = foretype.compare(
            foretype.Sources(*sources), **keywords, neural=network, report=report
        )
    if as_json:
        names = (
            "rows",
            "best",
            "test",
            "sentences",
            "unknown_rate",
            *(["neural"] if network else []),
        )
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
        [
            ("dev perplexity", number(best.dev_perplexity, 2), ""),
            ("test perplexity", number(test.perplexity_known, 2), unknown if test.unknown else ""),
            ("sentences", f"{sum(result.sentences):,}", f"train / dev / test = {parts}"),
        ]
    )
    if trial := result.neural:
        screen.line()
        screen.heading("With the neural part", f"on the first {trial.tokens:,} tokens of test")
        alone = f"{number(trial.alone, 2)} without it"
        screen.figures([("test perplexity", number(trial.with_neural, 2), alone)])
