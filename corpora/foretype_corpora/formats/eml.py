"""What the sender of a mail wrote: no headers, quoted replies, signature or attachments."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes
from email.message import Message
from typing import cast

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.charsets import declared_encoding
from foretype_corpora.formats.html import html_prose
from foretype_corpora.formats.item import Item, as_text
from foretype_corpora.formats.limits import MAX_MAIL_NESTING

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
_TOO_DEEP = f"The mail's parts are nested more than {MAX_MAIL_NESTING} deep. Save it as text."


def read(item: Item) -> Iterator[str]:
    yield own_words(item.stream.read().removeprefix(BOM_UTF8), item)


def own_words(mail: bytes, item: Item) -> str:
    try:
        parts = _parts(message_from_bytes(mail))
    except RecursionError as error:
        raise CorpusError(_TOO_DEEP) from error
    bodies = {part.get_content_type(): part for part in reversed(parts)}
    if "text/plain" in bodies:
        text = _body(bodies["text/plain"], item)
    elif "text/html" in bodies:
        text = html_prose(_body(bodies["text/html"], item), unread=["blockquote"])
    else:
        return ""
    text = _END.split(text, maxsplit=1)[0]
    return _QUOTED.sub("", _ATTRIBUTION.sub("", text)).strip()


def _parts(message: Message, depth: int = 0) -> list[Message]:
    """The parts of the mail itself, not those of an attached one."""
    if depth > MAX_MAIL_NESTING:
        raise CorpusError(_TOO_DEEP)
    payload = message.get_payload() if message.is_multipart() else None
    if message.get_content_maintype() == "multipart" and isinstance(payload, list):
        inner = (part for part in payload if isinstance(part, Message))
        return [leaf for part in inner for leaf in _parts(part, depth + 1)]
    return [] if message.get_content_disposition() == "attachment" else [message]


def _body(part: Message, item: Item) -> str:
    data = cast(bytes, part.get_payload(decode=True))
    body = replace(item, name=f"{item.name}, in the body")  # its lines are counted from there
    return as_text(body.decode(data, declared_encoding(part.get_content_charset())))
