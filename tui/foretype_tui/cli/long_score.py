"""Writes the tokens of a long text as they are taken from the arrays."""

import sys

import msgspec

from foretype.query.long_score import LongScore
from foretype_tui.cli import output
from foretype_tui.display import visible


class _TokenScore(msgspec.Struct, gc=False):
    """msgspec writes these five times faster than `json` writes their numbers alone."""

    token: msgspec.Raw
    logprob: float
    order: int
    unknown: bool
    start: int
    end: int


def write_json(score: LongScore) -> None:
    """The `Score`, with its tokens written into the empty list that its totals have."""
    opening, _, closing = output.as_json(score.totals).partition("[]")
    quoted = [
        msgspec.Raw(f'"{each}"' if each.isascii() and each.isalnum() else output.as_json(each))
        for each in score.spellings
    ]
    lead = f"{opening}["
    for places, *columns in score.columns():
        tokens = list(map(_TokenScore, map(quoted.__getitem__, places), *columns))
        sys.stdout.write(lead + msgspec.json.encode(tokens)[1:-1].decode())
        lead = ","
    sys.stdout.write(f"]{closing}\n")


def write_tokens(score: LongScore) -> None:
    shown, marks = list(map(visible, score.spellings)), ("", "\tunknown")
    for columns in score.columns():
        lines = [
            f"{shown[place]}\t{logprob:z.8g}\t{order}{marks[unknown]}\n"
            for place, logprob, order, unknown in zip(*columns[:4], strict=True)
        ]
        sys.stdout.write("".join(lines))
