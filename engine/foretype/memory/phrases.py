"""Finds what may become a stock phrase: a sentence, or a few short lines such as a sign-off."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

TIMES = 3  # that a phrase is written before its text is stored
MOST_WORDS = 12  # of one suggestion; a longer sentence is offered in parts
_LONGEST = 300  # characters
_LONGEST_FORMULA = 5  # sentences; a longer stretch of known ones is text that was learned before
UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")


class Sentence(NamedTuple):
    tokens: tuple[str, ...]  # as written, with a placeholder for each secret
    text: str  # as written; empty if it holds a secret
    line_ends: int  # between the sentence before and this one


def phrases_in(sentences: Iterable[Sentence]) -> Iterator[str]:
    """`Thanks,⏎Ann Lee` gives `Thanks,⏎Ann Lee` and `Ann Lee`. One word is no phrase."""
    runs: list[str] = []  # those that end with the latest sentence
    for _, text, line_ends in sentences:
        if not text or len(text) > _LONGEST or UNPRINTABLE.search(text):
            runs = []
            continue
        # A blank line ends a phrase, unless a comma leads over it.
        joins = runs and (line_ends == 1 or (line_ends == 2 and runs[0].endswith(",")))
        longer = [run + "\n" * line_ends + text for run in runs] if joins else []
        runs = [run for run in longer if len(run.split()) <= MOST_WORDS]
        yield from runs
        runs.append(text)
        if " " in text:
            yield text


def written_anew(known: Sequence[bool]) -> list[bool]:
    """Which sentences of a text are a new use, given which of them were learned before.

    A few known sentences beside a new one are the greeting or the sign-off of a new mail.
    """
    anew: list[bool] = []
    for is_known, run in groupby(known):
        length = len(list(run))
        anew += [not is_known or length <= min(_LONGEST_FORMULA, len(known) - 1)] * length
    return anew
