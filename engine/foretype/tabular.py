"""Shows results as tables in a notebook, which looks for a `_repr_html_` method."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

Row = TypeVar("Row")

_MOST_ROWS = 100


class Tabular:
    """A dataclass that shows its plain fields as one table, and then each list of results."""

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
        return " ".join(map(_text, value[:_MOST_ROWS])) + " …" * (len(value) > _MOST_ROWS)
    return "" if value is None else str(value)
