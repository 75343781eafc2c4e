"""Keystroke savings: how many keys an ideal typist would save on a text."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from foretype.errors import require
from foretype.model import Model
from foretype.neural.fetching import NeuralSource
from foretype.personal.predictor import Predictor
from foretype.results import Progress, Report, silent
from foretype.text.sources import ReadOptions, Source, SourceReader

_WORD = re.compile(r"\w+(?:'\w+)*")


@dataclass(frozen=True)
class Keystrokes:
    keys: int
    characters: int
    savings: float  # percent


def keystrokes(
    model: Model,
    source: Source,
    *,
    k: int = 5,
    words: int = 5000,
    neural: NeuralSource | None = False,
    encoding: str | None = None,
    field: str | None = None,
    report: Report = silent,
) -> Keystrokes:
    """Types the lines that hold the first `words` words, learning each, from an empty memory."""
    require(words >= 1, f"The number of words must be 1 or more, not {words}.")
    lines = list(
        first_lines(
            SourceReader(source, ReadOptions(encoding, field, report=report)).texts(), words
        )
    )
    require(lines, "There is no text to type.")
    predictor = Predictor(model, neural=neural, report=report)
    keys = 0
    for done, line in enumerate(lines):
        report(Progress("Typing", done / len(lines)))
        keys += keys_for(line, lambda text: [(s.start, s.text) for s in predictor.suggest(text, k)])
        predictor.learn(line)
    characters = sum(map(len, lines))
    return Keystrokes(keys, characters, 100 * (1 - keys / characters))


def first_lines(texts: Iterable[str], words: int) -> Iterator[str]:
    for text in texts:
        for line in filter(None, map(str.strip, text.split("\n"))):
            yield line
            if (words := words - len(line.split())) <= 0:
                return


def keys_for(line: str, offer: Callable[[str], Iterable[tuple[int, str]]]) -> int:
    """The keys that enter a line, given the (start, text) pairs on offer after each beginning."""
    in_word = bytearray(len(line))
    for word in _WORD.finditer(line):
        in_word[word.start() : word.end()] = b"\1" * len(word[0])
    keys = typed = 0
    while typed < len(line):
        ends = [typed + 1]
        for start, text in offer(line[:typed]) if in_word[typed] else []:
            end = start + len(text)
            following = line[end : end + 1]
            right = line[start:end].lower() == text.lower() and not following.isalnum()
            if right and end > typed:
                ends.append(end + (following == " "))  # a pick also enters the space
        keys, typed = keys + 1, max(ends)
    return keys
