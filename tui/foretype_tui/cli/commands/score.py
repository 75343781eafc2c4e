from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import click

import foretype
from foretype.results import Score
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.parsing import Command
from foretype_tui.display import number

_PART = 50_000  # characters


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
        parts = [(0, text)] if personal else _parts(model, text)
        if output.on_terminal() and not as_json and len(text) <= _PART:
            _show(score := scorer.score(text), inputs.describe(model, personal))
        else:
            score = _write(((offset, scorer.score(part)) for offset, part in parts), as_json)
    screen.note_zero(score.zero)
    if len(words) == 1 and os.path.isfile(words[0]):  # noqa: PTH113 - any text may be given
        output.note("That scored the file's name. For its text, use `foretype eval`.")


def _parts(model: foretype.Model, text: str) -> Iterable[tuple[int, str]]:
    """Runs of whole lines with their offsets, so that not all tokens are in memory at once."""
    if model.lm.text_gap:  # it looks back past a line's start
        return [(0, text)]
    lines = model.tokenizer.join_lines(text).replace("\n", "\r")  # which is never joined again
    return ((part.start(), part[0]) for part in re.finditer(rf".{{1,{_PART}}}[^\r]*", lines))


def _write(scores: Iterable[tuple[int, Score]], as_json: bool) -> Score:
    """Writes the parts as one `Score`, and returns that without its tokens."""
    logprob, count, zero = 0.0, 0, None
    print('{"tokens": [' if as_json else "", end="")
    for offset, score in scores:
        if not as_json:
            output.write_rows(
                (each.token, each.logprob, each.order, *(["unknown"] if each.unknown else []))
                for each in score.tokens
            )
        elif moved := [
            replace(t, start=t.start + offset, end=t.end + offset) for t in score.tokens
        ]:
            print(", " if count else "", output.as_json(moved)[1:-1], sep="", end="")
        logprob, count, zero = (
            logprob + score.logprob,
            count + len(score.tokens),
            zero or score.zero,
        )
    entropy = 0.0 - logprob / count if count else None
    total = Score([], foretype.perplexity(logprob, count), entropy, logprob, zero)
    if as_json:
        print(output.as_json(total).removeprefix('{"tokens": ['))
    else:
        figures = [(name, getattr(total, name)) for name in ("logprob", "entropy", "perplexity")]
        output.write_rows([(), ("tokens", count), *figures])
    return total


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
