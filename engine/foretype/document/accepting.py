"""The edits that accepting and typing make, as pure functions of the text and the cursor."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from foretype.results import Outlook, Suggestion
from foretype.text.language import straight
from foretype_corpora.prose import LIST_MARKER

if TYPE_CHECKING:
    from foretype.text.tokenizers.base import Tokenizer

_APOSTROPHES = "'’"
_JOINERS = "-‐‑–—/_"  # part of a compound, unless a space follows
# Any mark of a family may close another: “ opens an English quotation and closes a German one.
_PAIRED = ('"“”„«»', "‘‚‹›'’", "*", "_", "`", "~")
_PIECE = re.compile(r"[^\s(\[{—–]+")
_PIECE_EDGES = re.compile(r"([\W_]*)[^\W_](?:.*[^\W_])?(.*)")
_WORD = re.compile(r"\s*\S+")
# A quotation's marks, an indent, a list's marker and a checkbox.
LINE_OPENING = re.compile(rf"((?: {{0,3}}> ?)*)([ \t]*)(?:({LIST_MARKER} +)(\[[ xX]\] )?)?")
_LONGEST_QUOTATION = 2_000  # characters


class Spacing(Enum):
    """What the last edit did about the space that follows an accepted word."""

    NONE = auto()
    ADDED = auto()
    JOINED = auto()  # a hyphen or the like took its place


class Replacement(NamedTuple):
    """`text` takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str
    spacing: Spacing = Spacing.NONE


def default_choice(text: str, cursor: int, outlook: Outlook) -> int | None:
    """The suggestion that is highlighted unasked: none where Tab indents, or after a whole word."""
    if not outlook.suggestions or in_indent(text, cursor):
        return None
    if outlook.complete:
        rest = completion(text, cursor, outlook.suggestions[0])
        if rest is None or rest[:1].strip():
            return None
    return 0


def in_indent(text: str, cursor: int) -> bool:
    """Also straight after a list's marker."""
    return bool(LINE_OPENING.fullmatch(text, text.rfind("\n", 0, cursor) + 1, cursor))


def after_first_word(cursor: int, suggestion: Suggestion) -> str:
    """What is left of a suggestion once the word at the cursor, or the next, has been taken."""
    word = _WORD.match(suggestion.text, cursor - suggestion.start)
    return suggestion.text[word.end() :] if word else ""


def led_by(rest: str, outlook: Outlook, cursor: int, k: int) -> Outlook:
    """Puts first what is left of a suggestion that is being taken a word at a time."""
    same = (each for each in outlook.suggestions if each.text == rest)
    first = next(same, Suggestion(rest, cursor, 0.0, 0, "phrase"))
    others = [each for each in outlook.suggestions if each.text != rest]
    return replace(outlook, suggestions=[first, *others][:k])


def completion(text: str, cursor: int, suggestion: Suggestion) -> str | None:
    """What a suggestion adds to the typed letters, or None if it changes any of them."""
    typed = text[suggestion.start : cursor]
    if suggestion.kind == "correction" or not suggestion.text.startswith(typed):
        return None
    return suggestion.text[len(typed) :]


def replaced_end(text: str, cursor: int, suggestion: Suggestion, typed_from: int) -> int:
    """Inside a word, a suggestion replaces all of it: `inform|tion` becomes `information`.

    The latest run of typing began at `typed_from`. If it began the word, then the letters after
    the cursor are another word, which stays: `bi|cat` becomes `big cat`. So does the ending
    of a possessive: `frie|d's` becomes `friend's`.
    """
    end = cursor
    if suggestion.start < cursor:
        while _is_letter(text[end : end + 1]) or (
            _is_letter(text[end + 1 : end + 2]) and text[end] in _APOSTROPHES
        ):
            end += 1
    old, new = _folded(text[suggestion.start : end]), _folded(suggestion.text)
    if end - 2 > cursor and old.endswith("'s") and "'" not in new and not new.endswith("s"):
        end, old = end - 2, old[:-2]
    same_word = old == new
    return end if same_word or typed_from > suggestion.start else cursor


def accept(
    text: str,
    cursor: int,
    suggestion: Suggestion,
    tokenizer: Tokenizer,
    *,
    typed_from: int,
    spacing: Spacing = Spacing.NONE,
    one_word: bool = False,
) -> Replacement:
    new, start = suggestion.text, suggestion.start
    end = replaced_end(text, cursor, suggestion, typed_from)
    left = after_first_word(cursor, suggestion) if one_word else ""
    new = new.removesuffix(left)
    if "’" in text[cursor:end]:
        new = new.replace("'", "’")
    attaches = new[0] == "\n" or tokenizer.attaches(new[0])
    if start == end and spacing is Spacing.ADDED and attaches:
        start -= 1
    following = text[end : end + 1].strip("\n")
    if start == end and _is_letter(text[end + 1 : end + 2]):
        touches = following.isspace() or tokenizer.attaches(following)  # a quote here opens
    else:
        before = _paragraph(text, start) + new
        touches = following.isspace() or _closes_up(before, following, tokenizer)
    opens = unicodedata.category(new[-1]) in ("Ps", "Pi") or "\n" in (new[-1], left[:1])
    space = "" if opens or (following and touches) else tokenizer.separator
    # Letters that are already there are left alone, and so keep their marks.
    if new.startswith(typed := text[start:cursor]):
        new, start = new[len(typed) :], cursor
    return Replacement(start, end, new + space, Spacing.ADDED if space else Spacing.NONE)


def type_character(
    text: str, cursor: int, character: str, tokenizer: Tokenizer, spacing: Spacing
) -> Replacement:
    if spacing is Spacing.ADDED:
        before = _paragraph(text, cursor - 1)
        if character == " ":
            return Replacement(cursor, cursor, "")
        if character == "\n" or _closes_up(before, character, tokenizer):
            joins = character in _JOINERS and not _is_open(before, character)
            return Replacement(
                cursor - 1, cursor, character, Spacing.JOINED if joins else Spacing.NONE
            )
    elif spacing is Spacing.JOINED:
        if character in _JOINERS:
            return Replacement(cursor, cursor, character, spacing)
        if character == " ":  # it was a dash between words, so the first space comes back
            start = len(text[:cursor].rstrip(_JOINERS))
            return Replacement(start, cursor, f" {text[start:cursor]} ")
    return Replacement(cursor, cursor, character)


def _closes_up(before: str, mark: str, tokenizer: Tokenizer) -> bool:
    """Whether `mark` belongs straight after the word that ends `before`."""
    if not (mark and tokenizer.prose):
        return tokenizer.attaches(mark)
    if mark in _APOSTROPHES + _JOINERS + "”":
        return True
    if any(mark in family for family in _PAIRED):
        return _is_open(before, mark)
    return tokenizer.attaches(mark) or unicodedata.category(mark[0]) == "Pe"


def _is_open(before: str, mark: str) -> bool:
    """Whether a quotation or emphasis that `mark` could close was begun and has not ended."""
    family = next((each for each in _PAIRED if mark in each), "")
    depth = 0
    for piece in _PIECE.findall(before):
        if edges := _PIECE_EDGES.match(piece):
            opened, closed = (sum(each in family for each in edge) for edge in edges.groups())
            depth = max(depth + opened - closed, 0)
    return depth > 0


def _paragraph(text: str, end: int) -> str:
    return text[max(end - _LONGEST_QUOTATION, 0) : end].rpartition("\n\n")[2]


def _folded(word: str) -> str:
    return straight(word.casefold())


def _is_letter(character: str) -> bool:
    """Digits and combining marks count too."""
    return bool(character) and unicodedata.category(character)[0] in "LMN"
