"""Tells verse by its layout, which n-gram counts don't keep."""

_WIDEST = 70  # characters
_LONGEST_STANZA = 40  # lines
_MOST_LINES = 0.8


def is_in_stanzas(text: str) -> bool:
    """Whether it has groups of short lines that, unlike wrapped prose, each stand by themselves."""
    stripped = "\n".join(line.strip() for line in text.split("\n"))
    groups = [group.strip().split("\n") for group in stripped.split("\n\n") if group.strip()]
    stanzas = [lines for lines in groups if 1 < len(lines) <= _LONGEST_STANZA]
    verses = sum(
        len(line) <= _WIDEST and not (line[0].islower() and line[-1].isalnum())
        for lines in stanzas
        for line in lines
    )
    return len(stanzas) > 1 and verses > _MOST_LINES * sum(map(len, groups))
