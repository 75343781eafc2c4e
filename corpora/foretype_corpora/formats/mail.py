"""Mails and mailboxes."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parseaddr
from typing import IO, cast

from foretype_corpora import corpus
from foretype_corpora.credentials import mentions_credential
from foretype_corpora.decoding import declared_encoding
from foretype_corpora.errors import CorpusError
from foretype_corpora.filetypes import POSTMARK
from foretype_corpora.formats.item import MAX_MAIL_NESTING, MAX_NOTES, Item
from foretype_corpora.formats.replies import html_with_quotes, split_reply, unwrap
from foretype_corpora.progress import Progress

_TOO_DEEP = f"The mail's parts are nested more than {MAX_MAIL_NESTING} deep. Save it as text."


def read_eml(item: Item) -> Iterator[corpus.Message]:
    """What the sender of a mail wrote: no headers, quoted replies, signature or attachments."""
    mail = item.stream.read().removeprefix(BOM_UTF8)
    # Apple Mail's .emlx begins with the mail's length, and its flags follow the mail.
    if length := re.match(rb"(\d{1,10}) *\n", mail):
        mail = mail[length.end() :][: int(length[1])]
    return read_mail(mail, item)


def read_mail(mail: bytes, item: Item) -> Iterator[corpus.Message]:
    try:
        message = message_from_bytes(mail)
        name, address = _sender(message)
    except RecursionError as error:
        raise CorpusError(_TOO_DEEP) from error
    text, quoted = split_reply(_text(message, item))
    subject = _decoded(_raw_header(message, "subject")) if item.options.own else ""
    # The answer to "What is the password?" is not for learning.
    if item.options.own and mentions_credential(f"{subject}\n{quoted}"):
        return
    if text:
        yield corpus.Message(text, address.lower() or name or "unknown", (name,) if name else ())


def _sender(message: Message) -> tuple[str, str]:
    value = _raw_header(message, "from")
    name, address = parseaddr(value) if "@" in value else (value, "")
    return _decoded(name or ("" if address else value)), address


def _raw_header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return " ".join(raw.encode(errors="surrogateescape").decode(errors="replace").split())


def _decoded(header: str) -> str:
    """A header with its encoded words decoded. As a subject, it is never refused."""
    return str(policy.default.header_factory("subject", header))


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
        return html_with_quotes(_body(part, item))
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
    return body.decode(data, declared_encoding(part.get_content_charset()))


_POSTMARK = re.compile(POSTMARK)
_ESCAPED = re.compile(rb">+From ")


def read_mbox(item: Item) -> Iterator[corpus.Message]:
    """A mailbox: the sender's own words in each mail."""
    problems, mails = [], 0
    notes: list[Progress] = []
    options = replace(item.options, report=notes.append)
    for mail in _mails(item.stream):
        mails += 1
        try:
            yield from read_mail(
                mail, replace(item, name=f"{item.name}, mail {mails:,}", options=options)
            )
        except CorpusError as error:
            problems.append(error)
    if problems and len(problems) == mails:
        raise problems[0]
    if problems:
        item.note(f"Passed over {len(problems):,} of {mails:,} mails: {problems[0]}", unread=True)
    for note in notes[:MAX_NOTES]:
        item.options.report(note)
    if len(notes) > MAX_NOTES:
        item.note(f"{len(notes) - MAX_NOTES:,} more mails have a guessed encoding or damage")


def _mails(stream: IO[bytes]) -> Iterator[bytes]:
    # The mailbox module needs a path, which a pipe or a file inside an archive lacks.
    lines: list[bytes] = []
    for line in (line for block in stream for line in block.splitlines(keepends=True)):
        if _POSTMARK.match(line):
            if lines:
                yield b"".join(lines)
            lines = []
        else:
            lines.append(line[1:] if _ESCAPED.match(line) else line)
    if lines:
        yield b"".join(lines)
