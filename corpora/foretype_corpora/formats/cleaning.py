"""What several readers take out of a text."""

import re

# JSON and PDF can spell a NUL, or half of a surrogate pair.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
# Chinese and Japanese put no space after a link, so their punctuation ends one too.
_LINK = re.compile(r" ?https?://[^\s、。，；：！？（）「」『』]*[\w/=]")


def valid_text(text: str) -> str:
    return text if text.isascii() and "\0" not in text else _NOT_TEXT.sub("", text)


def without_links(text: str) -> str:
    return _LINK.sub("", text)
