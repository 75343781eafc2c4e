"""The commands that measure a text: token by token, record by record, or as a whole."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import click

import foretype
from foretype_tui.cli import inputs, options, output, screen
from foretype_tui.cli.output import Reporter
from foretype_tui.display import bar, number, percent, visible

if TYPE_CHECKING:
    from foretype import Evaluation, Keystrokes, Model, Predictor, Score, Scores
    from foretype.text.sources import ShardBatch, Source

_LONGEST_DRAWN = 50_000  # characters
_TOKENS_KEPT = 1 << 16
_UNKNOWN = "\tunknown"
_PLAIN = "%.8g\t%d\t%d\t%.8g\n"
_SHOWN = "{:>12}  {:>10}  {:>6}  {:>7}  {}"


@options.command
@click.argument("words", nargs=-1, metavar="[TEXT]")
@options.personal
@options.as_json
@options.model
def score_command(words: tuple[str, ...], personal: bool, as_json: bool, **choice: Any) -> None:
    """Show each token's log-probability, and the perplexity.

    Without TEXT it reads standard input. For whole files, see eval.
    """
    text = inputs.read_text(() if words == ("-",) else words, choice)
    model = inputs.open_model(choice)
    with inputs.open_scorer(model, personal) as scorer:
        if output.on_terminal() and not as_json and len(text) <= _LONGEST_DRAWN:
            _show_score(score := scorer.score(text), inputs.describe(model, personal))
        else:
            score = _write_score(scorer, text, as_json)
    screen.note_zero(score.zero)
    if len(words) == 1 and os.path.isfile(words[0]):  # noqa: PTH113 - any text may be given
        output.note("That scored the file's name. For its text, use `foretype eval`.")


def _write_score(scorer: Model | Predictor, text: str, as_json: bool) -> Score:
    """Writes the text's `Score` a part at a time, and returns it without its tokens."""
    from foretype.query.scoring import score_in_parts, with_totals

    logprob, count, zero = 0.0, 0, None
    quoted = lru_cache(_TOKENS_KEPT)(output.as_json)
    print('{"tokens": [' if as_json else "", end="")
    for part in score_in_parts(scorer.scoring_context(), text):
        rows = list(zip(*part.fields, strict=True))
        if not as_json:
            output.write_lines(
                f"{visible(token)}\t{bits:z.8g}\t{order}{_UNKNOWN if unknown else ''}"
                for token, bits, order, unknown, _, _ in rows
            )
        elif rows:  # a general writer of JSON would take most of the time
            tokens = ", ".join(
                f'{{"token": {quoted(token)}, "logprob": {bits}, "order": {order}, '
                f'"unknown": {"true" if unknown else "false"}, "start": {start}, "end": {end}}}'
                for token, bits, order, unknown, start, end in rows
            ).replace('"logprob": -inf', '"logprob": null')
            print(", " if count else "", tokens, sep="", end="")
        logprob, count, zero = logprob + part.logprob, count + len(rows), zero or part.zero
    total = with_totals([], logprob, count, zero)
    if as_json:
        print(output.as_json(total).removeprefix('{"tokens": ['))
    else:
        figures = [(name, getattr(total, name)) for name in ("logprob", "entropy", "perplexity")]
        output.write_rows([(), ("tokens", count), *figures])
    return total


def _show_score(score: Score, model: str) -> None:
    screen.heading(output.counted(len(score.tokens), "token"), model)
    if not score.tokens:
        return
    screen.show_tokens(score)
    screen.line()
    unknown = sum(token.unknown for token in score.tokens)
    caveat = f"with {output.counted(unknown, 'unknown word')}" if unknown else ""
    screen.figures(
        ("log₂ p", number(score.logprob, 2), "of the whole text"),
        ("entropy", number(score.entropy, 2), "bits a token"),
        ("perplexity", number(score.perplexity, 2), caveat),
    )


@options.command
@options.sources
@click.option("--each", is_flag=True, help="Print a result for each line or record.")
@click.option("--skip-bad", is_flag=True, help="With --each, take a bad record for a blank one.")
@click.option("--no-end", is_flag=True, help="Leave out each sentence's </s>.")
@click.option("--accuracy", is_flag=True, help="Add top-1 and top-5 next-word accuracy.")
@click.option("--adapt", is_flag=True, help="Let the model use the text that it has read so far.")
@click.option("--keystrokes", is_flag=True, help="Add the share of keys that suggestions save.")
@click.option("-k", type=options.Whole(1), help="Suggestions on offer to the typist.  [default: 5]")
@click.option("--words", type=options.Whole(1), help="How many words to type.  [default: 5000]")
@options.neural
@options.as_json
@options.model
def eval_command(
    sources: tuple[str, ...],
    each: bool,
    skip_bad: bool,
    no_end: bool,
    accuracy: bool,
    adapt: bool,
    keystrokes: bool,
    as_json: bool,
    **choice: Any,
) -> None:
    """Measure a model on text that it has not seen.

    A SOURCE is a file, a folder, a corpus name, or - for standard input.
    """
    from foretype.text.sources import ReadOptions, SourceReader

    typist = options.given({name: choice.pop(name) for name in ("k", "words")})
    if typist and not keystrokes:
        raise click.UsageError("-k and --words are for --keystrokes. Add that option.")
    if skip_bad and not each:
        raise click.UsageError("--skip-bad is for --each. Add that option.")
    if each:
        if inputs.chosen_network(choice) or no_end or accuracy or adapt or keystrokes:
            others = "--neural, --no-end, --accuracy, --adapt or --keystrokes"
            raise click.UsageError(f"--each can't go with {others}.")
        _evaluate_each(sources, choice, skip_bad, as_json)
        return
    reading = {name: choice[name] for name in ("encoding", "field")}
    source: Source = foretype.Sources(*sources)
    typed = None
    with Reporter() as report:
        # A wrong name fails here, before any training.
        opened = SourceReader(source, ReadOptions(**reading, report=report))
    network = inputs.network_on_disk(choice)
    model = inputs.open_model(choice)
    with report:
        if keystrokes:
            source = list(opened.texts())  # a pipe can be read only once
            typed = foretype.keystrokes(model, source, **typist, neural=network, report=report)
        result = model.evaluate(
            source,
            end=not no_end,
            accuracy=accuracy,
            adapt=adapt,
            neural=network,
            **reading,
            report=report,
        )
    facts = output.field_values(result) | (output.field_values(typed) if typed else {})
    if as_json:
        output.write_json(facts)
    elif output.on_terminal():
        described = inputs.describe(model, network=network) + (" · adapting" if adapt else "")
        screen.heading(opened.name, described)
        _show_evaluation(result, typed)
    else:
        matched = {f"matched_{order}": count for order, count in facts.pop("matched").items()}
        output.write_rows(options.given(facts | matched).items())
    screen.note_zero(result.zero)
    screen.note_overlap(result)


def _evaluate_each(
    sources: tuple[str, ...], choice: dict[str, Any], skip_bad: bool, as_json: bool
) -> None:
    from foretype.pipeline.filtering import score_records
    from foretype.text.sources import ReadOptions, find_shards, read_records

    with Reporter() as report:
        reading = ReadOptions(choice["encoding"], choice["field"], skip_bad=skip_bad, report=report)
        parts = read_records(find_shards(sources, reading), reading)
        _write_each(score_records(inputs.open_model(choice), parts), as_json)


def _show_evaluation(result: Evaluation, typed: Keystrokes | None) -> None:
    rows = [
        ("perplexity", number(result.perplexity, 2), ""),
        ("  without unknown words", number(result.perplexity_known, 2), ""),
        ("entropy", number(result.entropy, 3), "bits a token"),
        ("tokens", f"{result.tokens:,}", f"in {output.counted(result.sentences, 'sentence')}"),
        ("unknown", f"{result.unknown:,}", percent(result.unknown_rate)),
    ]
    if result.top1 is not None and result.top5 is not None:
        rows += [
            ("top-1 accuracy", percent(result.top1), "the next token was the first guess"),
            ("top-5 accuracy", percent(result.top5), "it was among the first five"),
        ]
    if typed:
        detail = f"{typed.keys:,} keys for {typed.characters:,} characters"
        rows.append(("keys saved", f"{typed.savings:.1f}%", detail))
    screen.figures(*rows)
    screen.section("Longest n-gram found")
    shares = {order: count / result.tokens for order, count in reversed(result.matched.items())}
    bars: list[list[screen.Cell]] = [
        [f"{order}-gram", (bar(share, 30), screen.ACCENT), percent(share)]
        for order, share in shares.items()
    ]
    screen.table((), bars, "<<>")


def _write_each(scored: Iterable[tuple[ShardBatch, Scores]], as_json: bool) -> None:
    import msgspec  # it writes NaN and ∞ as null

    result = msgspec.defstruct("Result", [each.name for each in fields(foretype.Scores)], gc=False)
    shown = output.on_terminal() and not as_json
    if shown:
        output.write_lines([_SHOWN.format("perplexity", "log₂ p", "tokens", "unknown", "text")])
    for part, scores in scored:
        columns = [column.tolist() for column in scores.to_dict().values()]
        rows = zip(*columns, strict=True)
        if shown:
            output.write_lines(_each_shown(rows, part.batch.texts))
        elif as_json:
            sys.stdout.write(msgspec.json.Encoder().encode_lines(map(result, *columns)).decode())
        else:
            sys.stdout.write("".join(map(_PLAIN.__mod__, rows)).replace("nan", ""))


def _each_shown(rows: Iterable[tuple[float, int, int, float]], texts: list[str]) -> Iterator[str]:
    from rich.text import Text

    width = shutil.get_terminal_size().columns
    for (logprob, tokens, unknown, perplexity), text in zip(rows, texts, strict=True):
        figures = number(perplexity, 2), number(logprob, 2), tokens, unknown
        line = Text(_SHOWN.format(*figures, visible(text[:width])))
        line.truncate(width, overflow="ellipsis")
        yield line.plain
