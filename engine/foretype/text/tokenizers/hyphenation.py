"""Rejoins the words that were broken at a line's end."""

import re

from foretype.text.case import lower
from foretype.text.word_lists import english_dictionary

SOFT_HYPHEN = "\xad"
_BREAK = re.compile(r"-(?<=[^\W\d_]-) ?\r?\n[ \t]*(?=([^\W\d_]{2,}))")
_LAST_WORD = re.compile(r"[\w-]+$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_LONGEST_WORD = 60
_EVIDENCE = 100_000  # characters of a text in which its words are looked up


def join_broken_words(text: str, joined: str) -> str:
    """Fills each break in `joined`, the text with its lines joined, with soft hyphens.

    So offsets stay. `represen-|tatives` loses its hyphen, and `well-|known` keeps it.
    """
    breaks = list(_BREAK.finditer(text))
    if not breaks:
        return joined
    seen = set(_WORD.findall(lower(_BREAK.sub("_", text[:_EVIDENCE]))))
    # A short text shows too few words.
    listed = english_dictionary() if len(text) < _EVIDENCE else frozenset()
    parts, done = [], 0
    for found in breaks:
        start, end = found.span()
        word = _LAST_WORD.search(text[max(start - _LONGEST_WORD, 0) : start])
        head, tail = word[0] if word else "", found[1]
        if tail[0].isupper() and not (head + tail).isupper():
            continue  # more likely a dash, and then a new line
        hyphen = "-" * _is_compound(lower(head), lower(tail), seen, listed)
        parts += [joined[done:start], hyphen.ljust(end - start, SOFT_HYPHEN)]
        done = end
    return "".join([*parts, joined[done:]])


def _is_compound(head: str, tail: str, seen: set[str], listed: frozenset[str]) -> bool:
    if head + tail in seen:
        return False
    if f"{head}-{tail}" in seen or "-" in head:
        return True
    return head + tail not in listed and all(
        each in seen or each in listed for each in (head, tail)
    )
