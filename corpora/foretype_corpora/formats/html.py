"""A web page's prose: no scripts, styles, menus or code."""

import re
from collections.abc import Collection, Iterator
from html.parser import HTMLParser

from foretype_corpora.formats.charsets import declared_encoding
from foretype_corpora.formats.gutenberg import without_boilerplate
from foretype_corpora.formats.item import Item, as_text

_UNREAD = frozenset(
    {"script", "style", "title", "template", "noscript", "svg", "nav", "select", "pre", "code"}
)
_CHARSET = re.compile(
    rb"""<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE
)
_BLOCK = re.compile(
    "p|div|h[1-6r]|li|[oud]l|d[dt]|t[dhr]|table|caption|blockquote|pre|section|article|aside|main"
    "|header|footer|nav|figcaption|address|summary|details|button|form|center"
)


def read(item: Item) -> Iterator[str]:
    data = item.stream.read()
    label = _CHARSET.search(re.sub(rb"(?s)<!--.*?(?:-->|$)", b"", data[:8192]))
    declared = declared_encoding(label[1].decode().lower() if label else None)
    if declared and declared.startswith("utf-16"):
        declared = "utf-8"  # as in browsers: a label that could be read as ASCII is not in UTF-16
    return without_boilerplate([html_prose(as_text(item.decode(data, declared)))])


def html_prose(markup: str, unread: Collection[str] = ()) -> str:
    """The text of a page with a blank line between blocks, passing over the `unread` tags too."""
    parser = _Prose(_UNREAD.union(unread))
    parser.feed(markup)
    parser.close()
    lines = (" ".join(line.split()) for line in "".join(parser.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


class _Prose(HTMLParser):
    def __init__(self, unread: frozenset[str]) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unread = unread
        self._skipping = ""
        self._depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == self._skipping or (not self._depth and tag in self._unread):
            self._skipping = tag
            self._depth += 1
        self._break_at(tag)

    def handle_endtag(self, tag: str) -> None:
        # A block's end also closes a <code> that was left open.
        if tag == self._skipping or (self._skipping == "code" and _BLOCK.fullmatch(tag)):
            self._depth -= 1
            if not self._depth:
                self._skipping = ""
        if tag != "br":
            self._break_at(tag)

    def handle_data(self, data: str) -> None:
        if not self._depth:
            self.pieces.append(data.replace("\n", " "))

    def _break_at(self, tag: str) -> None:
        if tag == "br":
            self.pieces.append("\n")
        elif _BLOCK.fullmatch(tag):
            self.pieces.append("\n\n")
