"""The prose in HTML, and tidying the text that a reader has found."""

import re
from collections.abc import Collection
from html.parser import HTMLParser

# JSON and PDF can spell a NUL, or half of a surrogate pair.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
# French sets a no-break or thin space inside « » and before these marks, which a model learns.
_KEPT_SPACE = re.compile(r"([\xa0\u202f\u2009](?:(?<=«.)(?=\S)|(?<=\S.)(?=[:;?!»])))")


def valid_text(text: str) -> str:
    return text if text.isascii() and "\0" not in text else _NOT_TEXT.sub("", text)


def single_spaced(text: str) -> str:
    """The text with one space or blank line for each run of them, and none at a line's ends."""
    lines = "\n".join(map(_single_spaced_line, text.split("\n")))
    return re.sub(r"\n{3,}", "\n\n", lines)


def _single_spaced_line(line: str) -> str:
    parts = _KEPT_SPACE.split(line)
    parts[::2] = [" ".join(part.split()) for part in parts[::2]]
    return "".join(parts)


_INLINE = "code", "samp", "math"
UNREAD_TAGS = frozenset(
    ("script", "style", "title", "template", "noscript", "svg", "nav", "select", "pre", *_INLINE)
)
BLOCK_TAGS = (
    "p|div|h[1-6r]|li|[oud]l|d[dt]|t[dhr]|table|caption|blockquote|pre|section|article|aside|main"
    "|header|footer|nav|figcaption|address|summary|details|button|form|center"
)
_BLOCK = re.compile(BLOCK_TAGS)


def html_prose(markup: str, unread: Collection[str] = ()) -> str:
    """The text of a page with a blank line between blocks, passing over the `unread` tags too."""
    parser = _Prose(UNREAD_TAGS.union(unread))
    # On tags that never end, the parser would take time in the square of their number.
    tags, end, rest = markup.rpartition(">")
    # It raises on a marked section that it lacks, and browsers read each as a comment.
    tags = tags.replace("<![", "<!")
    parser.feed(tags + end + rest.replace("<", "&lt;"))
    parser.close()
    return single_spaced("".join(parser.pieces)).strip()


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
        if tag == self._skipping or (self._skipping in _INLINE and _BLOCK.fullmatch(tag)):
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
