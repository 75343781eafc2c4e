"""An Org file's headings and prose: no keywords, drawers, comments, code or time stamps."""

import re
from collections.abc import Iterator

import orgparse

from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.formats.markup import without_links

# The library parses the outline, and leaves the markup inside an entry as it is.
_NOT_PROSE = re.compile(
    r"^[ \t]*(?:#\+begin_(src|example|export|comment)\b(?s:.*?)^[ \t]*#\+end_\1"
    r"|:(?:properties|logbook|results):(?:\n.*){0,200}?\n[ \t]*:end:"
    r"|#\+(?:title|caption):|#\+.*|#(?: .*)?$|:(?: .*)?$|:[\w-]+:$|\|[-+|]+$|-{5,}$)",
    re.IGNORECASE | re.MULTILINE,
)
_ITEM = re.compile(r"^[ \t]*(?:(?:[-+*]|\d+[.)]) +(?:\[[ X-]\] )?|\[fn:[\w-]+\] )", re.MULTILINE)
_INLINE = re.compile(
    r" ?(?:\[\[[^\[\]]+\]\]|[<\[]\d{4}-\d\d-\d\d[^<>\[\]\n]*[>\]]|\[fn:[\w-]+\]|\[\d*[/%]\d*\]"
    r"|<<[^<>\n]+>>|\\\\$|(?<![\w=~])([=~])(?=\S)[^\n]{0,200}?\S\1(?!\w))",
    re.MULTILINE,
)
_LINK = re.compile(r"\[\[[^\[\]]+\]\[([^\[\]]+)\]\]")
_EMPHASIS = re.compile(
    r"""(?<![^\s('"{-])([*/_+])(?=\S)(.{0,300}?(?:\n.{0,300}?)??\S)\1(?=[\s.,;:!?'")}-]|$)"""
)


def read(item: Item) -> Iterator[str]:
    source = item.text()
    with unpacking("Its outline has a date or a property that is not valid.", LookupError):
        root = orgparse.loads(source)
    entries = [root.get_body("raw")]
    for node in root[1:]:
        entries += [node.get_heading("raw"), node.get_body("raw")]
    yield "\n\n".join(map(_prose, entries))


def _prose(text: str) -> str:
    text = _ITEM.sub("\n", _NOT_PROSE.sub("\n", text))
    text = re.sub(r"(?m)^[ \t]*\|.*", lambda row: row[0].replace("|", "\n\n"), text)
    text = _LINK.sub(r"\1", text)
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))  # one may be inside another
    text = without_links(_INLINE.sub("", text))
    return "\n".join(line.strip() for line in text.split("\n"))
