"""Markdown, Org and reStructuredText, read by the rules that an editor judges them by."""

import re
from collections.abc import Iterator

from foretype_corpora.formats.item import Item
from foretype_corpora.prose.html import single_spaced
from foretype_corpora.prose.markdown import markdown
from foretype_corpora.prose.spans import prose_of
from foretype_corpora.prose.syntaxes import ORG, RST

_LABEL = r"\[([^\[\]\n]+)\]"


def read_markdown(item: Item) -> Iterator[str]:
    """Markdown's prose: no code, formulas, link targets, images or front matter."""
    source = item.text()
    # Only the whole file tells a link such as `[Python]` from words in brackets.
    links = {label.casefold() for label in re.findall(rf"(?m)^ {{0,3}}{_LABEL}:", source)}
    text = single_spaced(prose_of(source, markdown)).strip()
    yield re.sub(_LABEL, lambda found: found[1] if found[1].casefold() in links else found[0], text)


_HEADING = re.compile(r"^\* (.*)", re.MULTILINE)
_EMPHASIS = re.compile(
    r"""(?<![^\s('"{-])([*/_+])(?=\S)(.{0,300}?(?:\n.{0,300}?)??\S)\1(?=[\s.,;:!?'")}-]|$)"""
)


def read_org(item: Item) -> Iterator[str]:
    """An Org file's headings and prose: no keywords, drawers, comments, code or time stamps."""
    text = _HEADING.sub(r"\n\1\n", prose_of(item.text(), ORG))
    yield single_spaced(_EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)))  # one may hold another


_STARRED = re.compile(r"(?<![\w\\*])(\*\*?)(?=[^\s*])([^*]{0,300}[^\s*])\1(?!\w)")


def read_rst(item: Item) -> Iterator[str]:
    """reStructuredText's prose: no code, comments, targets or options."""
    yield single_spaced(_STARRED.sub(r"\2", prose_of(item.text(), RST)))
