"""A web page's prose: no scripts, styles, menus or code."""

import re
from collections.abc import Iterator

from foretype_corpora.authors import Text
from foretype_corpora.decoding import declared_encoding
from foretype_corpora.formats.chats import is_chat_page, page_messages
from foretype_corpora.formats.item import Item, as_text
from foretype_corpora.formats.plain import without_boilerplate
from foretype_corpora.prose.html import html_prose

_CHARSET = re.compile(
    rb"""<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE
)


def read(item: Item) -> Iterator[Text]:
    page = decode_page(item.stream.read(), item)
    return page_messages(page) if is_chat_page(page) else without_boilerplate([html_prose(page)])


def decode_page(data: bytes, item: Item) -> str:
    label = _CHARSET.search(re.sub(rb"(?s)<!--.*?(?:-->|$)", b"", data[:8192]))
    declared = declared_encoding(label[1].decode().lower() if label else None)
    if declared and declared.startswith("utf-16"):
        declared = "utf-8"  # as in browsers: a label that could be read as ASCII is not in UTF-16
    return as_text(item.decode(data, declared))
