"""What suggesting and scoring return. Log-probabilities are base 2.

Defining a dataclass takes nearly a millisecond, so the results that a start can do without are in
other modules.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from foretype_corpora.progress import Progress as Progress
from foretype_corpora.progress import Report as Report
from foretype_corpora.progress import silent as silent

# A smoothing method's: one for all orders, or one for each from the unigram's up.
Parameter = float | tuple[float, ...]
Row = TypeVar("Row")

_MOST_ROWS = 100


class Tabular:
    """A dataclass that a notebook shows as tables: its plain fields, then each list of results."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        plain, tables = [], []
        for name, value in _fields(self).items():
            if is_dataclass(value):
                tables.append(_rows_table([value], name))
            elif _is_rows(value):
                tables.append(_rows_table(value, name))
            else:
                plain.append((name, value))
        return html_table(type(self).__name__, (), plain) + "".join(tables)


class Rows(list[Row]):
    """A list of results, which a notebook shows as one table."""

    def _repr_html_(self) -> str | None:
        return _rows_table(self, "") if self else None


def _fields(result: Any) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in fields(result) if field.repr}


def _is_rows(value: object) -> bool:
    return isinstance(value, list) and bool(value) and is_dataclass(value[0])


def _rows_table(rows: Sequence[Any], caption: str) -> str:
    shown = [_fields(row) for row in rows[:_MOST_ROWS]]
    if len(rows) > len(shown):
        caption += f" (the first {len(shown)} of {len(rows):,})"
    return html_table(caption, list(shown[0]), (row.values() for row in shown))


def html_table(caption: str, titles: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    from html import escape

    def line(tag: str, cells: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(_text(cell))}</{tag}>' for cell in cells)}</tr>"

    # Without these classes, MathJax would typeset whatever stands between two dollar signs.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead>{line('th', titles) if titles else ''}</thead>"
        f"<tbody>{''.join(line('td', row) for row in rows)}</tbody></table>"
    )


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if _is_rows(value):
        return "…"
    if isinstance(value, list | tuple):
        return " ".join(map(_text, value[:_MOST_ROWS])) + (" …" if value[_MOST_ROWS:] else "")
    return "" if value is None else str(value)


class Token(NamedTuple):
    """A token as it stands in a text."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Suggestion(Tabular):
    """`text` replaces the input from `start` on; it begins with a space where one is missing."""

    text: str
    start: int
    prob: float
    order: int
    kind: Literal["word", "phrase", "correction"] = "word"
    neural: bool = False  # the counts alone would not have listed it
    confidence: float = 0.0  # that it is what is being typed, given the letters so far


@dataclass(frozen=True, slots=True)
class Outlook(Tabular):
    """What the model sees at the end of a text."""

    suggestions: list[Suggestion]
    context: list[Token]  # what the longest n-gram sees; less near a sentence's start
    end_prob: float  # P(</s> | context)
    complete: bool = False  # the word as typed is likelier than its best completion
    ghost: str = ""  # what the first suggestion adds, if that is sure enough to draw


@dataclass(frozen=True, slots=True)
class TokenScore(Tabular):
    token: str
    logprob: float
    order: int
    unknown: bool
    start: int  # in the scored text; </s> has no width
    end: int


@dataclass(frozen=True, slots=True)
class Score(Tabular):
    tokens: list[TokenScore]
    perplexity: float | None  # None when there are no tokens
    entropy: float | None
    logprob: float
    zero: tuple[str, ...] | None = None  # the first n-gram with probability 0


def abridged(notes: Sequence[str], most: int = 3) -> list[str]:
    """The first few notes, and how many more there are."""
    if len(notes) <= most + 1:
        return list(notes)
    return [*notes[:most], f"There are {len(notes) - most:,} more notes."]
