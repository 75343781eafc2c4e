"""Which files are prose, and which parts of them are not: code, links, quoted mail, comments."""

import re
from bisect import bisect_left
from operator import itemgetter
from pathlib import PurePath
from typing import Literal

Kind = Literal["text", "markdown", "mail", "commit"]
Span = tuple[int, int]

# Each kind's language identifiers, as editors send them, and its files' names. The first wins.
_KINDS: dict[Kind, tuple[str, str]] = {
    "commit": (
        r"git-?commit|scminput|jj-?description|hgcommit",
        r"\w+_EDITMSG|(MERGE|SQUASH)_MSG|EDIT_DESCRIPTION|final-commit",
    ),
    "mail": (
        r"e?mail|message|(mu4e-compose|notmuch-message)",
        r".*\.eml|(neo)?mutt-[^.]*(\.[\w-]+)*-\d+|\.gitsendemail\.msg.*",
    ),
    "markdown": (
        r"markdown.*|gfm|mdx|pandoc|quarto|rmd",
        r".*\.(md|markdown|mdown|mkd|mdx|[qr]md)",
    ),
    "text": (
        r"rst|restructuredtext|org|asciidoc",
        r".*\.(te?xt|rst|org|adoc|tex)|[^.]+(\.[\d_ -]+)*",
    ),
}
_NO_LANGUAGE = ("", "text", "plaintext", "fundamental")  # what editors call a file they don't know
_NOT_PROSE = re.compile(
    r"""(.*/)?( \w+file | CMakeLists\.txt | (requirements|constraints|robots)[\w-]*\.txt
              | git-rebase-todo | REPLACE_EDITOBJ | \.[^/.]+/[^/.]+ )  # the last: .ssh/config""",
    re.VERBOSE,
)
# An editor shows these decrypted. Password managers hand theirs over in /dev/shm.
_SECRET = re.compile(r".*\.(gpg|pgp|asc|age)|/dev/shm/.*|.*/(go)?pass[.-]\w{6,}/[^/]*")

_REST = r"(?s:.*)"
_FENCE = (
    r"^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?P<fence>(?P<mark>[`~])(?P=mark){2,}+)[^`\n]*$"
    r"(?:\n.*+)*?(?:\n[ \t>]*(?P=fence)(?P=mark)*[ \t\r]*$|\Z)"
)
_FRONT_MATTER = r"\A(?P<rule>---|\+\+\+)\r?\n[\w-]+ *[:=].*(?:\n.*+)*?(?:\n(?P=rule)\r?$|\Z)"
_INDENTED = r"^(?:\A|(?<=\n\n)|(?<=\n\r\n))(?P<indented>(?: {4}|\t).*(?:(?:\r?\n)+(?: {4}|\t).*)*+)"
_MATH = r"^ {0,3}\$\$(?:.*\$\$|[ \t\r]*$(?s:.*?)(?:\$\$|\Z))"
# In plain text, a row of tildes is more often an underline than a fence.
_SOURCE = rf"(?= *```[^`]){_FENCE}|^[ \t]*(?i:#\+begin_(?:src|example)\b(?s:.*?)(?:#\+end_\w+|\Z))"
_HTML_BLOCK = (
    r"^ {0,3}(?:<!--(?s:.*?)(?:-->|\Z)|<(?P<tag>pre|script|style)\b(?s:.*?)(?:</(?P=tag)>|\Z))"
)
_HEADERS = (
    r"\A(?:From .*\n)?(?=(?:[\w-]+:.*\n)*?(?i:from|to|subject|date):)"
    r"[\w-]+:.*(?:\n(?:[\w-]+:|[ \t]+\S|--text follows this line--).*)*+"
)
_SIGNATURE_OR_FORWARD = rf"^(?:-- \r?$|-+ ?(?i:(original|forwarded) message)\b){_REST}"
_DIFF = rf"^diff --git {_REST}"
SCISSORS = " ------------------------ >8 ------------------------"

_ADDRESS = r"(?<![\w.+-])(?:[a-zA-Z][\w+.-]*+://|www\.|mailto:|[\w.+-]++@(?=\w))[^\s<>]*"
# A code span may be wrapped once. Until it is closed, it runs to the end of its line.
_CODE = r"(?<![`\\])(?P<ticks>`++)(?:.{0,300}?(?:\n.{1,300}?)??(?<!`)(?P=ticks)(?!`)|.{0,300})"
_LINK = (
    r"!?\[[^\[\]]{0,300}+\](?:\((?:[^()\n]|\([^()\n]*+\))*+\)?|\[[^\[\]\n]*+\]?)"
    r"|\[\[[^\[\]\n]*+\]{0,2}|^ {0,3}\[(?!\^)[^\[\]\n]++\]:.*"
)
_TAG = r"</?[a-zA-Z][^<>\n]{0,300}+>|<[a-zA-Z]\w*+ [\w-]++=[^<>\n]{0,300}+|<!--.{0,300}?-->"
_QUOTED = r"^[ \t]*>.*|^On .{0,200} wrote:\r?$"
_TRAILER = r"^[A-Z][a-z]+(?:-[A-Za-z]+)+: .*"  # Signed-off-by: …
# Most prose has none of these signs, and looking for them is far quicker than matching.
_SIGNS = {_CODE: ["`"], _LINK: ["["], _TAG: ["<"], _ADDRESS: ["://", "www.", "mailto:", "@"]}
_LIST_LINE = re.compile(r"[ \t]|[-*+] |\d+[.)] |\[\^|[:!]")
_REACH = 1000  # characters around a place that are searched for the spans within lines


def kind_of(path: PurePath | None, language: str = "", text: str = "") -> Kind | None:
    """None for a file that is not prose. `language` is the editor's name for the file's type."""
    place, name = (path.as_posix(), path.name) if path else ("", "untitled")
    if text.startswith("#!") or _SECRET.fullmatch(place):
        return None
    language = language.lower()
    for kind, (languages, names) in _KINDS.items():
        if re.fullmatch(languages, language):
            return kind
        if language in _NO_LANGUAGE and re.fullmatch(names, name, re.IGNORECASE):
            return None if kind == "text" and _NOT_PROSE.fullmatch(place) else kind
    return None


class NonProse:
    """Finds the spans of one text that are not prose. `comment` begins git's comment lines.

    Blocks can only be found by reading from the top, so they are kept: report each edit.
    """

    def __init__(self, kind: Kind | None, comment: str = "#") -> None:
        self.kind = kind
        comment = re.escape(comment)
        blocks, inline = {
            None: ([rf"\A{_REST}"], []),
            "text": ([_SOURCE], []),
            "markdown": (
                [_FRONT_MATTER, _FENCE, _INDENTED, _MATH, _HTML_BLOCK],
                [_CODE, _LINK, _TAG],
            ),
            "mail": ([_HEADERS, _QUOTED, _SIGNATURE_OR_FORWARD, _DIFF, _FENCE], [_CODE]),
            "commit": (
                [f"^{comment}(?:{SCISSORS}{_REST}|.*)", _DIFF, _FENCE, _INDENTED, _TRAILER],
                [_CODE],
            ),
        }[kind]
        self._block = re.compile("|".join(blocks), re.MULTILINE)
        self._inline = [*inline, _ADDRESS]
        self._blocks: list[Span] = []
        self._read = 0  # the blocks that begin before this offset are known

    def edited(self, offset: int) -> None:
        """The text has changed, at `offset` or after it."""
        self._read = min(self._read, offset)

    def is_prose(self, text: str, cursor: int) -> bool:
        """Whether a letter typed at `cursor` would be prose."""
        spans = self.spans(text, cursor, cursor)
        return self.kind is not None and not any(start < cursor <= end for start, end in spans)

    def spans(self, text: str, start: int = 0, end: int | None = None) -> list[Span]:
        """Those that touch the characters from `start` to `end`, in order and apart."""
        end = len(text) if end is None else end
        first, last = max(start - _REACH, 0), min(end + _REACH, len(text))
        first = max(first, text.rfind("\n\n", first, start))
        self._read_blocks(text, last)
        found: list[Span] = []
        low = bisect_left(self._blocks, first, key=itemgetter(1))
        high = bisect_left(self._blocks, last, key=itemgetter(0))
        for block in [*self._blocks[low:high], None]:
            found += self._inline_spans(text, first, block[0] if block else last)
            if block:
                found.append(block)
                first = block[1]
        return [span for span in found if span[0] <= end and span[1] >= start]

    def _inline_spans(self, text: str, start: int, end: int) -> list[Span]:
        part = text[start:end]
        possible = [each for each in self._inline if any(sign in part for sign in _SIGNS[each])]
        if not possible:
            return []
        pattern = re.compile("|".join(possible), re.MULTILINE)
        return [match.span() for match in pattern.finditer(text, start, end)]

    def _read_blocks(self, text: str, end: int) -> None:
        if end < self._read - _REACH:
            return
        # A line can join the block before it, and a file's first lines decide what it opens with.
        position = text.rfind("\n", 0, self._read) + 1 if self._read > _REACH else 0
        while self._blocks and self._blocks[-1][1] >= position - _REACH:
            position = min(position, self._blocks.pop()[0])
        while position < end:
            block = self._block.match(text, position)
            if block and not (block.lastgroup == "indented" and _continues_list(text, position)):
                self._blocks.append(block.span())
                position = block.end()
            position = text.find("\n", position, end) + 1 or end
        self._read = end


def _continues_list(text: str, start: int) -> bool:
    before = text[max(start - _REACH, 0) : start].rstrip()
    return bool(_LIST_LINE.match(before.rpartition("\n")[2]))
