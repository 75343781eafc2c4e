"""ARPA, the text format that KenLM, SRILM and IRSTLM share. Its logarithms are base 10."""

import re

# ARPA separates tokens with white space, so a token that holds some spells it out.
_NEEDS_ESCAPE = re.compile(r"[\t-\r ]|<(?=U\+[0-9A-F]{4}>)")
_ESCAPE = re.compile(r"<U\+(000[9A-D]|0020|003C)>")


def escape(token: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"<U+{ord(found[0]):04X}>", token)


def unescape(token: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), token) if "<U+" in token else token
