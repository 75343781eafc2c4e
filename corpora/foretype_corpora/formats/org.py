"""An Org file's headings and prose: no keywords, drawers, comments, code or time stamps."""

import re
from collections.abc import Iterator

from foretype_corpora.formats.item import Item
from foretype_corpora.prose.html import single_spaced
from foretype_corpora.prose.spans import prose_of
from foretype_corpora.prose.syntaxes import ORG

_HEADING = re.compile(r"^\* (.*)", re.MULTILINE)
_EMPHASIS = re.compile(
    r"""(?<![^\s('"{-])([*/_+])(?=\S)(.{0,300}?(?:\n.{0,300}?)??\S)\1(?=[\s.,;:!?'")}-]|$)"""
)


def read(item: Item) -> Iterator[str]:
    text = _HEADING.sub(r"\n\1\n", prose_of(item.text(), ORG))
    yield single_spaced(_EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)))  # one may hold another
