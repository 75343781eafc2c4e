"""Which files are prose, and which parts of a text being edited are not."""

import re
from bisect import bisect_left, bisect_right
from pathlib import PurePath
from typing import Literal, NamedTuple

from foretype_corpora.filetypes import READERS
from foretype_corpora.prose import spans as reading
from foretype_corpora.prose import syntaxes
from foretype_corpora.prose.spans import Role

Kind = Literal["text", "markdown", "rst", "org", "latex", "mail", "commit"]
Span = tuple[int, int]

SCISSORS = syntaxes.SCISSORS
# The files that git and Jujutsu hand to an editor, and then wait for.
_MESSAGES = r"\w+_EDITMSG|(MERGE|SQUASH)_MSG|EDIT_DESCRIPTION|final-commit|.*\.jjdescription"
_COMMANDS = r"git-rebase-todo|REPLACE_EDITOBJ"
_MAILS = r"\.gitsendemail\.msg.*"
GIT_PATCHES = r"addp-hunk-edit\.diff|ADD_EDIT\.patch"
GIT_MESSAGES = f"{_MESSAGES}|{_COMMANDS}"  # these are in git's own encoding
GIT_FILES = f"{GIT_MESSAGES}|{GIT_PATCHES}|{_MAILS}"


def _named_as(reader: str) -> str:
    return f".*({'|'.join(map(re.escape, READERS[reader]))})"


# Each kind's language identifiers, as editors send them, and its files' names. The first wins.
_KINDS: dict[Kind, tuple[str, str]] = {
    "commit": (r"git-?commit|scminput|jj-?description|hgcommit", _MESSAGES),
    "mail": (
        r"e?mail|message|mu4e-compose|notmuch-message",
        rf".*\.eml|(neo)?mutt-[^.]*(\.[\w-]+)*-\d+|{_MAILS}",
    ),
    "markdown": (r"markdown.*|gfm|mdx|pandoc|quarto|rmd", _named_as("markdown") + r"|.*\.mdx"),
    "rst": (r"rst|restructuredtext", _named_as("rst")),
    "org": (r"org", _named_as("org")),
    "latex": (r"(la|plain)?tex", _named_as("latex")),
    "text": (r"asciidoc", _named_as("plain") + r"|.*\.adoc|[^.]+(\.[\d_ -]+)*"),
}
_NO_LANGUAGE = ("", "text", "plaintext", "fundamental")  # what editors call a file they don't know
_NOT_PROSE = re.compile(
    rf"""(.*/)?( \w+file | CMakeLists\.txt | (requirements|constraints|robots)[\w-]*\.txt
               | {_COMMANDS} | \.[^/.]+/[^/.]+ )  # the last: .ssh/config""",
    re.VERBOSE,
)
# An editor shows these decrypted. Password managers hand theirs over in /dev/shm.
_SECRET = re.compile(
    r".*\.(gpg|pgp|asc|age)|/dev/shm/.*|.*/(go)?pass(age)?[.-]\w{6,}/[^/]*"
    r"|(.*[/ _.-])?(?i:passwords|logins)(\.\w+)?"
)

_LONG_PART = 1000  # characters, after which a part ends early: a key costs the reading of one
_LOOKAHEAD = 20  # characters after a part that may decide where it ends
_NOT_OFFERED = (Role.HIDDEN, Role.UNCLOSED, Role.UNFINISHED)


def is_secret(path: PurePath) -> bool:
    """Whether it is an encrypted file, a list of passwords, or a password manager's own."""
    return bool(_SECRET.fullmatch(path.as_posix()))


def kind_of(path: PurePath | None, language: str = "", text: str = "") -> Kind | None:
    """A file's kind, or None if it is not prose. `language` is the editor's name for its type."""
    place, name = (path.as_posix(), path.name) if path else ("", "untitled")
    if text.startswith("#!") or (path and is_secret(path)):
        return None
    language = language.lower()
    for kind, (languages, names) in _KINDS.items():
        if re.fullmatch(languages, language):
            return kind
        if language in _NO_LANGUAGE and re.fullmatch(names, name, re.IGNORECASE):
            return None if kind == "text" and _NOT_PROSE.fullmatch(place) else kind
    return None


def _syntax(kind: Kind | None, comment: str) -> reading.Syntax:
    if kind == "markdown":
        from foretype_corpora.prose.markdown import markdown

        return markdown
    return {
        None: syntaxes.NO_PROSE,
        "text": syntaxes.TEXT,
        "rst": syntaxes.RST,
        "org": syntaxes.ORG,
        "latex": syntaxes.LATEX,
        "mail": syntaxes.MAIL,
        "commit": syntaxes.commit_syntax(comment),
    }[kind]


class _Part(NamedTuple):
    masked: str
    non_prose: list[Span]  # counted from the part's start
    unclosed: bool


class NonProse:
    """Finds what is not prose in one text, if it is told of each edit.

    `comment` begins git's comment lines.
    """

    def __init__(self, kind: Kind | None, comment: str = "#") -> None:
        self._kind, self._syntax = kind, _syntax(kind, comment)
        self._parts: list[_Part] = []
        self._starts = [0]  # of each part, and then the text's end
        self._masked: str | None = None
        self._length = 0
        self._unchanged: tuple[int, int] | None = None  # how much of each end, after edits

    def edited(self, start: int, end: int, length: int) -> None:
        """`length` characters took the place of those from `start` to `end`."""
        head, tail = self._unchanged or (self._length, self._length)
        self._unchanged = min(head, start), min(tail, self._length - end)
        self._length += length - (end - start)

    def masked(self, text: str) -> str:
        """The text with blanks in place of all that is not prose, so that offsets fit both."""
        self._catch_up(text)
        if self._masked is None:
            self._masked = "".join([part.masked for part in self._parts])
        return self._masked

    def masked_part(self, text: str, start: int, end: int) -> str:
        """A slice of `masked`, at a cost that does not grow with the text."""
        near = self._near(text, start, end)
        at = self._starts[near.start]
        return "".join([part.masked for part in self._parts[near]])[start - at : end - at]

    def is_prose(self, text: str, cursor: int) -> bool:
        """Whether a letter typed at `cursor` would be prose."""
        spans = self.spans(text, cursor, cursor)
        return self._kind is not None and not any(start < cursor <= end for start, end in spans)

    def spans(self, text: str, start: int, end: int) -> list[Span]:
        """Those that are not prose and touch the characters from `start` to `end`, in order."""
        near = self._near(text, start, end)
        return [
            (at + first, at + last)
            for at, part in zip(self._starts[near], self._parts[near], strict=False)
            for first, last in part.non_prose
            if at + first <= end and at + last >= start
        ]

    def _near(self, text: str, start: int, end: int) -> slice:
        self._catch_up(text)
        return slice(max(bisect_left(self._starts, start) - 1, 0), bisect_right(self._starts, end))

    def _catch_up(self, text: str) -> None:
        """Reads on from the edits, until a part ends after them where one ended before."""
        if self._unchanged is None:
            return
        (head, tail), starts, self._unchanged = self._unchanged, self._starts, None
        shift, self._masked = len(text) - starts[-1], None
        first = max(bisect_right(starts, head - _LOOKAHEAD) - 1, 0)
        # An edit may have closed any unclosed construct above it.
        above = [at for at, part in enumerate(self._parts[:first]) if part.unclosed]
        changed = (at for at in above if self._read(text, starts[at], shift=0) != self._parts[at])
        first = next(changed, first)
        parts, ends, last = [], [starts[first]], len(starts) - 1
        while ends[-1] < len(text):
            parts.append(self._read(text, ends[-1], shift))
            ends.append(ends[-1] + len(parts[-1].masked))
            # A rule may look back over the blank line before its part.
            if ends[-1] - len("\n\n") >= len(text) - tail:
                same = bisect_left(starts, ends[-1] - shift)
                if starts[same] == ends[-1] - shift:
                    last = same
                    break
        self._parts[first:last] = parts
        starts[first:] = ends + [start + shift for start in starts[last + 1 :]]

    def _longest(self, start: int) -> int:
        """A long block is cut where it was before, or else one key would move all its cuts."""
        old_end = self._starts[bisect_left(self._starts, start + _LONG_PART, hi=len(self._parts))]
        length = old_end - start
        return length - len(". ") if _LONG_PART <= length < 2.5 * _LONG_PART else _LONG_PART

    def _read(self, text: str, start: int, shift: int) -> _Part:
        """The part at `start`, whose end has moved by `shift` since it was last read."""
        end, spans = self._syntax(text, start, self._longest(start - shift))
        pieces, done = [], start
        for first, last, role, _ in spans:
            if role not in (Role.STYLE, Role.UNFINISHED):
                # Whole lines, and markers, become breaks between paragraphs.
                beside = (text[first - 1 : first] + text[last : last + 1]).strip("\n")
                breaks = role is Role.BREAK or (role is not Role.GAP and not beside)
                pieces += [text[done:first], ("\n" if breaks else " ") * (last - first)]
                done = last
        hidden = [span for span in spans if span.role in _NOT_OFFERED and span.start < span.end]
        return _Part(
            "".join([*pieces, text[done:end]]),
            [(span.start - start, span.end - start) for span in hidden],
            any(span.role is Role.UNCLOSED for span in spans),
        )
