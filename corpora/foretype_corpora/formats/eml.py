"""What the sender of a mail wrote: no headers, quoted replies, signature or attachments."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email import message_from_bytes
from email.message import Message
from typing import cast

from foretype_corpora.formats.charsets import declared_encoding
from foretype_corpora.formats.html import html_prose
from foretype_corpora.formats.item import Item, as_text

# Nothing below one of these lines is the sender's own.
_END = re.compile(
    r"""^(?:--\ *$
    |\ *-{2,}\ ?(?:Original\ Message|Forwarded\ (?:message|by))
    |Begin\ forwarded\ message:
    |(?:_{10,}\n+)?\*?(?:From|Von|De)\ ?:\*?[ ]
        (?:.*\n+\*?(?:Sent|Gesendet|Envoyé|Enviado)
        |.*@.*\n+\*?(?:Date|To)|(?:.*\n){2,3}\*?Subject)\ ?:
    |Sent\ from\ my\ .{1,30}$|Get\ Outlook\ for\ )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# "On Monday, Ann wrote:" may be wrapped. In any language it has a year or an address, and a colon.
_ATTRIBUTION = re.compile(
    r"^(?>On .*?(?:\b20\d\d\b|\d[:/]\d|@)).*(?:\n.*)??wrote: *$"
    r"|^(?=.*: *\n+>)(?=.*(?:\b20\d\d\b|@|wrote)).*",
    re.MULTILINE,
)
_QUOTED = re.compile(r"^ *>.*", re.MULTILINE)


def read(item: Item) -> Iterator[str]:
    yield own_words(item.stream.read().removeprefix(BOM_UTF8), item.encoding)


def own_words(mail: bytes, encoding: str | None) -> str:
    bodies = {part.get_content_type(): part for part in reversed(_parts(message_from_bytes(mail)))}
    if "text/plain" in bodies:
        text = _body(bodies["text/plain"], encoding)
    elif "text/html" in bodies:
        text = html_prose(_body(bodies["text/html"], encoding), unread=["blockquote"])
    else:
        return ""
    text = _END.split(text, maxsplit=1)[0]
    return _QUOTED.sub("", _ATTRIBUTION.sub("", text)).strip()


def _parts(message: Message) -> list[Message]:
    """The parts of the mail itself, not those of an attached one."""
    payload = message.get_payload() if message.is_multipart() else None
    if message.get_content_maintype() == "multipart" and isinstance(payload, list):
        return [leaf for part in payload if isinstance(part, Message) for leaf in _parts(part)]
    return [] if message.get_content_disposition() == "attachment" else [message]


def _body(part: Message, encoding: str | None) -> str:
    data = cast(bytes, part.get_payload(decode=True))
    return as_text(data, encoding or declared_encoding(part.get_content_charset()))
