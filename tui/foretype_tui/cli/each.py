"""`eval --each`: a result for each line or record, written as the batches are scored."""

import shutil
import sys
from collections.abc import Iterable, Iterator

import msgspec

from foretype.results.evaluations import Scores
from foretype.text.sources import Batch
from foretype_tui.cli import output
from foretype_tui.display import number, visible

_PLAIN = "%.8g\t%d\t%d\t%.8g\n"
_SHOWN = "{:>12}  {:>10}  {:>6}  {:>7}  {}"


class _Result(msgspec.Struct, gc=False):
    """msgspec writes NaN and ∞ as null."""

    logprob: float
    tokens: int
    unknown: int
    perplexity: float


def write_each(scored: Iterable[tuple[Batch, Scores]], as_json: bool) -> None:
    shown = output.on_terminal() and not as_json
    if shown:
        output.write_lines([_SHOWN.format("perplexity", "log₂ p", "tokens", "unknown", "text")])
    for batch, scores in scored:
        columns = [column.tolist() for column in vars(scores).values()]
        rows = zip(*columns, strict=True)
        if shown:
            output.write_lines(_shown(rows, batch.texts))
        elif as_json:
            sys.stdout.write(msgspec.json.Encoder().encode_lines(map(_Result, *columns)).decode())
        else:
            sys.stdout.write("".join(map(_PLAIN.__mod__, rows)).replace("nan", ""))


def _shown(rows: Iterable[tuple[float, int, int, float]], texts: list[str]) -> Iterator[str]:
    from rich.text import Text

    width = shutil.get_terminal_size().columns
    for (logprob, tokens, unknown, perplexity), text in zip(rows, texts, strict=True):
        figures = number(perplexity, 2), number(logprob, 2), tokens, unknown
        line = Text(_SHOWN.format(*figures, visible(text[:width])))
        line.truncate(width, overflow="ellipsis")
        yield line.plain
