from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from foretype_tui.cli import inputs, neural, options, output, screen
from foretype_tui.cli.parsing import Command
from foretype_tui.display import (
    bar,
    conditional,
    figure,
    number,
    percent,
    power_of_two,
    token_label,
    words,
)
from foretype_tui.explain.notes import counted_as, unknown_share

if TYPE_CHECKING:
    from foretype import Explanation, Part, Score, Step

_FACTORS_SHOWN = 6
_REACH = 30  # tokens shown on each side of the one explained
_LONGEST_TOKEN = 100  # characters


@click.command(cls=Command)
@click.argument("text_words", nargs=-1, metavar="TEXT")
@click.option(
    "--index",
    type=int,
    metavar="N",
    help="Explain another token: 0 is the first, and -1 the last </s>.",
)
@options.personal
@neural.options
@options.as_json
@options.model
def command(
    text_words: tuple[str, ...], index: int | None, personal: bool, as_json: bool, **choice: Any
) -> None:
    """Show where the probability of the last token comes from."""
    network = neural.on_disk(choice)
    text = inputs.read_text(text_words, choice)
    model = inputs.open_model(choice)
    with inputs.open_scorer(model, personal, network) as scorer:
        why = scorer.explain(text, index)
    if as_json:
        output.write_json(why)
    else:
        why = _shortened(why)
        _show_window(why, inputs.describe(model, personal, network))
        if why.parts:
            _show_parts(why.parts, why.prob)
        if why.steps:
            title = "Stored weights" if why.steps[0].counted == "stored" else "Counts"
            _show_steps(title, why.steps, counted_as(why))
        for part in why.parts:
            if part.steps:
                brief = [replace(step, derivation=()) for step in part.steps]
                _show_steps(part.name, brief, counted_as(why))
        _show_followers(why)
        _show_chain(why.chain, why.position - len(why.context))
    screen.note_zero(why.chain.zero)


def _shortened(why: Explanation) -> Explanation:
    """Text without spaces can be one token of any length."""

    def short(token: str) -> str:
        return token[:_LONGEST_TOKEN] + "…" if len(token) > _LONGEST_TOKEN else token

    tokens = [
        replace(each, token=short(each.token)) if len(each.token) > _LONGEST_TOKEN else each
        for each in why.chain.tokens
    ]
    zero = why.chain.zero and tuple(map(short, why.chain.zero))
    return replace(
        why,
        token=short(why.token),
        padded=list(map(short, why.padded)),
        context=tuple(map(short, why.context)),
        chain=replace(why.chain, tokens=tokens, zero=zero),
    )


def _near(chosen: int, length: int) -> slice:
    return slice(max(chosen - _REACH, 0), min(chosen + _REACH + 1, length))


def _show_window(why: Explanation, model: str) -> None:
    near, start = _near(why.position, len(why.padded)), why.position - len(why.context)
    before, after = why.padded[near.start : start], why.padded[why.position + 1 : near.stop]
    if near.start:
        before.insert(0, "…")
    if near.stop < len(why.padded):
        after.append("…")
    context, word = words(why.context), token_label(why.token)
    screen.heading(
        f"{conditional(why.padded[why.position], why.context)} = {figure(why.prob)}", model
    )
    screen.line(
        (f"  {words(before)} " if before else "  ", screen.MUTED),
        (f"[{context} " if context else "[", screen.ACCENT),
        (word, screen.GOOD),
        ("]", screen.ACCENT),
        (f" {words(after)}", screen.MUTED),
    )


def _show_steps(title: str, steps: list[Step], token: str) -> None:
    screen.line()
    stored = steps[0].counted == "stored"
    screen.heading(title, "an ARPA model has no counts" if stored else "by order")
    rows: list[list[screen.Cell]] = []
    for step in steps:
        ngram = words([*step.context, token]) + ("*" if step.counted == "contexts" else "")
        style = screen.STRONG if step is steps[-1] else ""
        rows.append([(str(step.order), screen.MUTED), ngram, (step.arithmetic, style)])
        rows += (["", "", (line, screen.MUTED)] for line in step.derivation)
    screen.table((), rows, "><<")
    screen.line((f"  {steps[-1].formula}", screen.MUTED))
    if any(step.counted == "contexts" for step in steps):
        screen.line(("  * counted once for each different token before it", screen.MUTED))


def _show_parts(parts: list[Part], prob: float) -> None:
    screen.line()
    screen.heading("Parts", f"the sum of weight × p is {figure(prob)}")
    rows: list[list[screen.Cell]] = [
        [
            part.name,
            f"{part.weight:.4f}",
            figure(part.prob),
            percent(part.share),
            (bar(part.share, 12), screen.ACCENT),
        ]
        for part in parts
    ]
    screen.table(["part", "weight", "p", "share", ""], rows, "<>>><")
    if note := unknown_share(parts):
        screen.line(f"  {note}")
    if classes := [[part.name, " ".join(part.classmates)] for part in parts if part.classmates]:
        screen.line()
        screen.heading("Other words in its class")
        screen.table((), classes, "<<")


def _show_followers(why: Explanation) -> None:
    screen.line()
    screen.heading(f"After {screen.quoted(why.context)}" if why.context else "Likeliest tokens")
    scale = max((each.prob for each in why.followers), default=0) or 1
    rows: list[list[screen.Cell]] = [
        [
            (token_label(each.token), screen.GOOD if each.token == why.token else screen.STRONG),
            (bar(each.prob / scale, 20), screen.ACCENT),
            percent(each.prob),
            ("" if each.count is None else f"seen {each.count:,}×", screen.MUTED),
        ]
        for each in why.followers
    ]
    screen.table((), rows, "<<><")


def _show_chain(chain: Score, chosen: int) -> None:
    screen.line()
    screen.heading("The chain rule", "a sentence's probability is the product of its tokens'")
    near = _near(chosen, len(chain.tokens))
    screen.show_tokens(replace(chain, tokens=chain.tokens[near]), chosen - near.start)
    if near.stop - near.start < len(chain.tokens):
        shown = f"tokens {near.start:,} to {near.stop - 1:,} of {len(chain.tokens):,}"
        screen.line(
            (f"  These are {shown}; --index shows others. The totals are of all.", screen.MUTED)
        )
    screen.line()
    factors = [f"{2**token.logprob:.3g}" for token in chain.tokens]
    if len(factors) > _FACTORS_SHOWN:
        factors[_FACTORS_SHOWN - 2 : -1] = ["…"]
    total, entropy = number(chain.logprob, 2), number(chain.entropy, 3)
    screen.figures(
        [
            ("product", power_of_two(chain.logprob), "= " + " × ".join(factors)),
            ("sum of log₂ p", total, ""),
            ("entropy", entropy, f"= {number(-chain.logprob, 2)} / {len(chain.tokens)} tokens"),
            ("perplexity", number(chain.perplexity, 2), f"= 2^{entropy}"),
        ]
    )
