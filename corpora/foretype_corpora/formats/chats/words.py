"""What the chat readers share: a message's words, without links, code or styling."""

import re
from typing import Any

from foretype_corpora.authors import Message
from foretype_corpora.formats.cleaning import valid_text, without_links

Record = dict[str, Any]

_CODE = re.compile(r"```.*?```| ?`[^`\n]+`", re.DOTALL)
_QUOTED = re.compile(r"^>>> (?s:.*)|^> .*", re.MULTILINE)
_STYLED = re.compile(r"(?<![^\W_])(\*{1,3}|_{1,2}|~{1,2}|\|\|)(?=\w)([^\n]{0,300}?\S)\1(?![^\W_])")


def message(text: str, account: object, *names: object) -> Message | None:
    """None if the message has no words left."""
    if not (text := cleaned(text)):
        return None
    known = tuple(name for name in names if name and isinstance(name, str))
    return Message(text, str(account or next(iter(known), "unknown")), known)


def cleaned(text: str) -> str:
    return without_links(valid_text(text)).strip()


def unstyled(text: str) -> str:
    """WhatsApp, Slack and Discord each use much the same part of Markdown."""
    text, styles = _QUOTED.sub("", _CODE.sub("", text)), 1
    for _ in range(3):  # bold, italic and struck through may be nested
        if styles:
            text, styles = _STYLED.subn(r"\2", text)
    return text


def string_at(record: object, *keys: str) -> str:
    """The string under these nested keys, or "" if anything else is there."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record if isinstance(record, str) else ""
