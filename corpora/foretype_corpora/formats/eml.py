"""What the sender of a mail wrote: no headers, quoted replies, signature or attachments."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parseaddr
from typing import cast

from foretype_corpora import authors
from foretype_corpora.decoding import declared_encoding
from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.flowed import NOT_A_QUOTE, unwrap
from foretype_corpora.formats.item import MAX_MAIL_NESTING, Item, as_text
from foretype_corpora.formats.markup import html_prose

_FIELD = r"[^\W\d][^:：\n]{0,20}[:：]"
# Nothing below one of these lines is the sender's own.
_END = re.compile(
    r"""^(?:--\ *$
    |\ *-{2,}\ ?(?:Original\ Message|Forwarded\ (?:message|by))
    |_{20,}\n.*\ mailing\ list\b
    |Begin\ forwarded\ message:
    |(?:_{10,}\n+)?\*?(?:From|Von|De)\ ?:\*?[ ]
        (?:.*\n+\*?(?:Sent|Gesendet|Envoyé|Enviado)
        |.*@.*\n+\*?(?:Date|To)|(?:.*\n){2,3}\*?Subject)\ ?:
    # In any language: a rule or a sender's address, then a date, and two more fields.
    |(?:(?:_{10,}|-{4,}[^-\n]+-{4,})\ *\n+|(?=.*(?:<|mailto:)[^\s@]{1,64}@)){_FIELD}.*\n
        {_FIELD}(?=.*20\d\d)(?=.*\d[:.]\d\d).*(?:\n{_FIELD}.*){2}
    |Sent\ from\ my\ .{1,30}$|Get\ Outlook\ for\ )""".replace("{_FIELD}", _FIELD),
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# "On Monday, Ann wrote:" may be wrapped. In any language it has a year or an address, and a colon.
_ATTRIBUTION = re.compile(
    r"^(?>On .*?(?:\b20\d\d\b|\d[:/]\d|@)).*(?:\n.*)??wrote: *$"
    r"|^(?=.*: *\n+>)(?=.*(?:\b20\d\d\b|@|wrote)).*"
    r"|^(?=.*:\s*\Z)(?=.*\b20\d\d\b)(?=.*@).*",  # its quotation was in HTML, and is gone
    re.MULTILINE,
)
_QUOTED = re.compile(r"^ *>.*", re.MULTILINE)
_TOO_DEEP = f"The mail's parts are nested more than {MAX_MAIL_NESTING} deep. Save it as text."


def read(item: Item) -> Iterator[authors.Message]:
    mail = item.stream.read().removeprefix(BOM_UTF8)
    if length := re.match(
        rb"(\d{1,10}) *\n", mail
    ):  # Apple Mail's .emlx; its flags follow the mail
        mail = mail[length.end() :][: int(length[1])]
    return read_mail(mail, item)


def read_mail(mail: bytes, item: Item) -> Iterator[authors.Message]:
    try:
        message = message_from_bytes(mail)
        name, address = _sender(message)
    except RecursionError as error:
        raise CorpusError(_TOO_DEEP) from error
    text = _END.split(_text(message, item), maxsplit=1)[0]
    if text := _QUOTED.sub("", _ATTRIBUTION.sub("", text)).replace(NOT_A_QUOTE, "").strip():
        yield authors.Message(text, address.lower() or name or "unknown", (name,) if name else ())


def _sender(message: Message) -> tuple[str, str]:
    raw = next((value for key, value in message.raw_items() if key.lower() == "from"), "")
    value = " ".join(raw.encode(errors="surrogateescape").decode(errors="replace").split())
    name, address = parseaddr(value) if "@" in value else (value, "")
    # As a subject, a name's encoded words are decoded and never refused.
    return str(policy.default.header_factory("subject", name or value * (not address))), address


def _text(part: Message, item: Item, depth: int = 0) -> str:
    """The text of the mail itself, not that of an attachment or of an attached mail."""
    if depth > MAX_MAIL_NESTING:
        raise CorpusError(_TOO_DEEP)
    if _is_attached(part) and depth:
        return ""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        inner = cast(list[Message], part.get_payload())
        if part.get_content_subtype() != "alternative":
            return "\n\n".join(filter(None, [_text(each, item, depth + 1) for each in inner]))
        inner = sorted(inner, key=lambda each: each.get_content_type() != "text/plain")
        return next((text for each in inner if (text := _text(each, item, depth + 1)).strip()), "")
    if part.get_content_type() == "text/html":
        return html_prose(_body(part, item), unread=["blockquote"])
    if part.get_content_type() != "text/plain":
        return ""
    if str(part.get_param("format")).lower() == "flowed":
        return unwrap(_body(part, item), str(part.get_param("delsp")).lower() == "yes")
    return _body(part, item)


def _is_attached(part: Message) -> bool:
    name = part.get_filename()
    if name and re.fullmatch(r"ATT\d+\.(?:txt|html?)", name):
        return False  # Exchange gives such a name to the text that follows an inline picture
    return bool(name) or part.get_content_disposition() == "attachment"


def _body(part: Message, item: Item) -> str:
    data = cast(bytes, part.get_payload(decode=True))
    body = replace(item, name=f"{item.name}, in the body")  # its lines are counted from there
    return as_text(body.decode(data, declared_encoding(part.get_content_charset())))
