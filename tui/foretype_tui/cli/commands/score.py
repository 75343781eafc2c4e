from __future__ import annotations

import os
import sys
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click

from foretype.results import Score, TokenScore
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.parsing import Command
from foretype_tui.display import number, visible

if TYPE_CHECKING:
    from foretype.query.scoring import LongScore

_LONG = 50_000  # characters; from here on, arrays are quicker than an object for each token


@click.command(cls=Command)
@click.argument("words", nargs=-1, metavar="[TEXT]")
@options.personal
@options.as_json
@options.model
def command(words: tuple[str, ...], personal: bool, as_json: bool, **choice: Any) -> None:
    """Show each token's log-probability, and the perplexity.

    Without TEXT it reads standard input. For whole files, see eval.
    """
    from foretype.query.scoring import score_long

    text = inputs.read_text(() if words == ("-",) else words, choice)
    model = inputs.open_model(choice)
    if len(text) > _LONG and not personal and (long := score_long(model.lm, text)):
        (_write_long_json if as_json else _write_long)(long)
        screen.note_zero(long.totals.zero)
        return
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
    _write_totals(score, len(score.tokens))


def _write_totals(score: Score, tokens: int) -> None:
    totals = {"logprob": score.logprob, "entropy": score.entropy, "perplexity": score.perplexity}
    output.write_rows([(), ("tokens", tokens), *totals.items()])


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


def _write_long(score: LongScore) -> None:
    shown, marks = list(map(visible, score.spellings)), ("", "\tunknown")
    for columns in score.columns():
        lines = [
            f"{shown[place]}\t{logprob:z.8g}\t{order}{marks[unknown]}\n"
            for place, logprob, order, unknown in zip(*columns[:4], strict=True)
        ]
        sys.stdout.write("".join(lines))
    _write_totals(score.totals, score.tokens)


def _write_long_json(score: LongScore) -> None:
    """Writes the `Score`, with its tokens put into the empty list that its totals have."""
    import msgspec  # it writes these five times faster than `json` writes their numbers alone

    row = msgspec.defstruct("Row", [each.name for each in fields(TokenScore)], gc=False)
    opening, _, closing = output.as_json(score.totals).partition("[]")
    quoted = [
        msgspec.Raw(f'"{each}"' if each.isascii() and each.isalnum() else output.as_json(each))
        for each in score.spellings
    ]
    lead = f"{opening}["
    for places, *columns in score.columns():
        tokens = list(map(row, map(quoted.__getitem__, places), *columns))
        sys.stdout.write(lead + msgspec.json.encode(tokens)[1:-1].decode())
        lead = ","
    sys.stdout.write(f"]{closing}\n")
