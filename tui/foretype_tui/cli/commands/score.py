import os
from typing import Any

import click

from foretype.results import Score
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.parsing import Command
from foretype_tui.display import number


@click.command(cls=Command)
@click.argument("words", nargs=-1, metavar="[TEXT]")
@options.personal
@options.as_json
@options.model
def command(words: tuple[str, ...], personal: bool, as_json: bool, **choice: Any) -> None:
    """Show each token's log-probability, and the perplexity.

    Without TEXT it reads standard input. For whole files, see eval.
    """
    text = inputs.read_text(() if words == ("-",) else words, choice)
    model = inputs.open_model(choice)
    with inputs.open_scorer(model, personal) as scorer:
        score = scorer.score(text)
    if as_json:
        output.write_json(score)
    elif output.on_terminal():
        _show(score, inputs.describe(model, personal))
    else:
        _write(score)
    screen.note_zero(score.zero)
    if len(words) == 1 and os.path.isfile(words[0]):  # noqa: PTH113 - any text may be given
        output.note("That scored the file's name. For its text, use `foretype eval`.")


def _write(score: Score) -> None:
    output.write_rows(
        (token.token, token.logprob, token.order, *(["unknown"] if token.unknown else []))
        for token in score.tokens
    )
    totals = {"logprob": score.logprob, "entropy": score.entropy, "perplexity": score.perplexity}
    output.write_rows([(), ("tokens", len(score.tokens)), *totals.items()])


def _show(score: Score, model: str) -> None:
    screen.heading(output.counted(len(score.tokens), "token"), model)
    if not score.tokens:
        return
    screen.show_tokens(score)
    screen.line()
    unknown = sum(token.unknown for token in score.tokens)
    screen.figures(
        [
            ("log₂ p", number(score.logprob, 2), "of the whole text"),
            ("entropy", number(score.entropy, 2), "bits a token"),
            (
                "perplexity",
                number(score.perplexity, 2),
                f"with {output.counted(unknown, 'unknown word')}" if unknown else "",
            ),
        ]
    )
