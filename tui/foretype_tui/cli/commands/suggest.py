from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from foretype_tui.cli import inputs, options, output
from foretype_tui.display import bar, order_found, percent

if TYPE_CHECKING:
    from foretype import Outlook, Suggestion


@options.command
@click.argument("words", nargs=-1, metavar="TEXT")
@click.option("-k", type=options.Whole(1), default=5, show_default=True, help="How many to list.")
@options.personal
@options.neural
@options.as_json
@options.model
def suggest_command(
    words: tuple[str, ...], k: int, personal: bool, as_json: bool, **choice: Any
) -> None:
    """Complete the last word of TEXT, or offer the next.

    End TEXT with a space to ask for the next word. Without TEXT it reads standard input.
    """
    network = inputs.network_on_disk(choice)
    text = inputs.read_text(words, choice)
    model = inputs.open_model(choice)
    with inputs.open_scorer(model, personal, network) as scorer:
        if as_json:
            output.write_json(scorer.suggest(text, k))
        elif output.on_terminal():
            _show(text, scorer.outlook(text, k), inputs.describe(model, personal, network))
        else:
            found = scorer.suggest(text, k)
            output.write_rows((_word(each.text), each.prob, each.order) for each in found)


def _word(text: str) -> str:
    return text.lstrip(" ") or text


def _origin(found: Suggestion) -> str:
    if found.neural:
        return "neural"
    return order_found(found.order) if found.kind == "word" else found.kind


def _show(text: str, outlook: Outlook, model: str) -> None:
    from foretype_tui.cli import screen

    found = outlook.suggestions
    if not found:
        output.note("Nothing to suggest. End the text with a space to ask for the next word.")
        return
    context = [token.text for token in outlook.context]
    typed = text[min(each.start for each in found) :]
    title = f"Completing “{typed}”" if typed else "Next"
    screen.heading(f"{title} after {screen.quoted(context)}" if context else title, model)
    chances = [each.confidence if typed else each.prob for each in found]
    scale = 1 if typed else max(chances) or 1
    rows: list[list[screen.Cell]] = [
        [
            (str(rank), screen.MUTED),
            (each.text.strip(" ") or "␣", screen.STRONG),
            (bar(chance / scale, 20), screen.ACCENT),
            percent(chance),
            (_origin(each), screen.MUTED),
        ]
        for rank, (each, chance) in enumerate(zip(found, chances, strict=True), 1)
    ]
    screen.table((), rows, "><<><")
    if not typed:
        screen.line((f"  The sentence ends here: {percent(outlook.end_prob)}", screen.MUTED))
