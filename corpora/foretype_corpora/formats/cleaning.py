"""What several readers take out of a text."""

import re

# JSON and PDF can spell a NUL, or half of a surrogate pair.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
# Chinese and Japanese put no space after a link, so their punctuation ends one too.
_LINK = re.compile(r" ?https?://[^\s、。，；：！？（）「」『』]*[\w/=]")
# French sets a no-break or thin space inside « » and before these marks, which a model learns.
_KEPT_SPACE = re.compile(r"([\xa0\u202f\u2009](?:(?<=«.)(?=\S)|(?<=\S.)(?=[:;?!»])))")


def valid_text(text: str) -> str:
    return text if text.isascii() and "\0" not in text else _NOT_TEXT.sub("", text)


def single_spaced(text: str) -> str:
    """Each line with no space at its ends, and one for each run of them."""
    return "\n".join(map(_single_spaced_line, text.split("\n")))


def _single_spaced_line(line: str) -> str:
    parts = _KEPT_SPACE.split(line)
    parts[::2] = [" ".join(part.split()) for part in parts[::2]]
    return "".join(parts)


def without_links(text: str) -> str:
    return _LINK.sub("", text)
