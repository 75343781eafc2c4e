"""Mails and mailboxes: the sender's own words, with no headers, quoted mail or signature.

What stands above a quotation is known by its shape, so that it is found in any language: a date,
an address, a frame of dashes, or a run of fields.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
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
from foretype_corpora.formats.item import MAX_NOTES, Item
from foretype_corpora.progress import Progress
from foretype_corpora.prose.html import html_prose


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
        text, quoted = split_reply(_text(message, item))
    except RecursionError as error:
        raise CorpusError("The mail's parts are nested too deeply. Save it as text.") from error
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


def _text(part: Message, item: Item) -> str:
    """The text of the mail itself, not that of an attachment or of an attached mail."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        inner = [each for each in cast(list[Message], part.get_payload()) if not _is_attached(each)]
        if part.get_content_subtype() != "alternative":
            return "\n\n".join(filter(None, [_text(each, item) for each in inner]))
        inner.sort(key=lambda each: each.get_content_type() != "text/plain")
        return next((text for each in inner if (text := _text(each, item)).strip()), "")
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


NOT_A_QUOTE = "\0"  # goes before a ">" that the sender typed; decoded text has no NUL
_OPENS, _CLOSES = "\ufdd0", "\ufdd1"  # Unicode keeps these for a program's own marks
_BLOCKQUOTE = re.compile(r"<(/?)blockquote\b[^<>]*>", re.IGNORECASE)
# Yahoo, Outlook, Zoho, Zimbra and others begin the old mail with these, and set no <blockquote>.
_OLD_MAIL = re.compile(
    r"<(?:div|span|hr)\b[^<>]{0,300}?"
    r"(?:yahoo_quoted|divRplyFwdMsg|OLK_SRC_BODY|zmail_extra|__DIVIDER__|moz-forward-container)"
)

_SIGNATURE = re.compile(
    r"-- *$|Sent from (?:my|Yahoo|Mail for|Outlook)\b.{0,30}$|Get Outlook for ", re.IGNORECASE
)
_RULE = re.compile(r"[_=-]{10,}$")
_BANNER = re.compile(r"\*?-{2,} ?[^-\s].*[^-\s] ?-{2,}\*?$")
_OF_OLD_MAIL = re.compile(
    r"original|origine|forward|reply message|nachricht|bericht|medd?el|mensa|messag[eg]|wiadomo"
    r"|сообщени|邮件|郵件|メッセージ|메일|메시지",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*?([^\W\d][^:：]{0,20}?) ?[:：]")
_FROM = re.compile(r"from|von|van|de|da|fra|från|od|от|от кого", re.IGNORECASE)
_SENT = re.compile(r"sent|subject|gesendet|betreff|envoyé|objet|enviado.*|asunto", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[/.]\d\d?[/.]\d\d")
_TIME = re.compile(r"\d[:.]\d\d(?!\d)")
_ADDRESS = re.compile(r"(?:[<(\[]|mailto:) ?[^\s@<]{1,64}@")
_WROTE = re.compile(
    r"wrote|writes|schrieb|schreef|geschreven|skrev|écrit|scritto|escri[bv]|escreveu|napisa|napsal"
    r"|kirjoitti|írta|yazdı|написа|пише|έγραψε|写道|寫道|書きました|작성|כתב|كتب"
)
_LONGEST_ATTRIBUTION = 300  # characters, on up to three lines
_LONGEST_HEADER = 10  # lines


def html_with_quotes(markup: str) -> str:
    """The prose of an HTML mail, with `>` before each quoted line, as in plain text."""
    markup = _OLD_MAIL.sub(r"<blockquote>\g<0>", markup, count=1)
    marked = _BLOCKQUOTE.sub(lambda tag: f"<p>{_CLOSES if tag[1] else _OPENS}</p>", markup)
    lines, depth = [], 0
    for line in html_prose(marked).split("\n"):
        if line in (_OPENS, _CLOSES):
            depth = depth + 1 if line == _OPENS else max(depth - 1, 0)
            line = ""
        lines.append(f"> {line}" if depth else line)
    return "\n".join(lines)


def split_reply(text: str) -> tuple[str, str]:
    """The sender's own words, and all that the mail quotes."""
    lines = text.split("\n")
    written = [(at, line.strip()) for at, line in enumerate(lines) if line.strip()]
    quoted = {at for at, line in written if line.startswith(">")}
    end = old = len(lines)
    for place, (at, line) in enumerate(written):
        if at in quoted:
            continue
        ahead = [each for _, each in written[place : place + _LONGEST_HEADER]]
        length = _attribution_length(lines[at : at + 3], ahead)
        if length and "".join(ahead[length : length + 1]).startswith(">"):
            quoted.update(range(at, at + length))  # the sender may go on below the quotation
        elif length or _begins_old_mail(ahead):
            end, old = min(end, at), at
            break
        elif _SIGNATURE.match(line):
            end = min(end, at)
    own = "\n".join("" if at in quoted else line for at, line in enumerate(lines[:end]))
    others = "\n".join(line for at, line in enumerate(lines) if at in quoted or at >= old)
    return own.replace(NOT_A_QUOTE, "").strip(), others


def _attribution_length(lines: Sequence[str], ahead: Sequence[str]) -> int:
    """How many of these lines say who wrote what follows, as `On 1 May 2024, Bo wrote:` does."""
    first = lines[0].strip()
    dated = _YEAR.search(first) or _TIME.search(first)
    for length in range(1, len(lines) + 1):
        text = " ".join(line.strip() for line in lines[:length])
        # A wrapped one has its date on the first line, and a sentence above it is the sender's.
        wraps = dated and lines[length - 1].strip() and not first.endswith((".", "!", "?"))
        if len(text) > _LONGEST_ATTRIBUTION or (length > 1 and not wraps):
            break
        has_date = _YEAR.search(text) and len(re.findall(r"\d+", text)) > 1
        signs = [has_date, _ADDRESS.search(text), _WROTE.search(text)]
        above_quote = "".join(ahead[length : length + 1]).startswith(">")
        leads_on = text.endswith((":", "：", "--"))
        if (leads_on or (above_quote and text.endswith(">"))) and (
            sum(map(bool, [*signs, above_quote])) >= 2
        ):
            return length
    return 0


def _begins_old_mail(lines: Sequence[str]) -> bool:
    """Whether the first of these lines, none of them blank, heads a mail that has no `>`."""
    first, rest = lines[0], lines[1:]
    if _BANNER.match(first) or first == "Begin forwarded message:":
        return bool(_OF_OLD_MAIL.search(first)) or _is_header(rest, ruled=True)
    if _RULE.match(first):
        return _is_header(rest, ruled=True) or " mailing list" in "".join(rest[:1])
    return _is_header(lines, ruled=False)


def _is_header(lines: Sequence[str], ruled: bool) -> bool:
    """Whether they begin with a mail's fields, unlike those of an invitation or a timetable."""
    if not (lines and (first := _FIELD.match(lines[0]))):
        return False
    fields = [found for found in map(_FIELD.match, lines) if found]
    names = [found[1] for found in fields]
    dated = any(_YEAR.search(each.string) and _TIME.search(each.string) for each in fields[:4])
    if _FROM.fullmatch(first[1]) or any(map(_FROM.fullmatch, names[1:2])):
        addressed = any("@" in each.string for each in fields[:2])
        is_full = dated and (ruled or len(fields) > 3)
        return len(fields) > 1 and (addressed or is_full or any(map(_SENT.fullmatch, names)))
    return len(fields) > 2 and dated and (ruled or bool(_ADDRESS.search(lines[0])))


def unwrap(text: str, delete_space: bool) -> str:
    """The text of a mail in format=flowed (RFC 3676), with its wrapped lines joined."""
    pieces: list[str] = []
    open_depth = None  # the quotation depth of a line that goes on
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        is_signature = content == "-- "
        if depth != open_depth or is_signature:
            typed = NOT_A_QUOTE * content.lstrip().startswith(">")
            pieces.append("\n" + (">" * depth + " " if depth else typed))
        goes_on = content.endswith(" ") and not is_signature
        pieces.append(content[:-1] if goes_on and delete_space else content)
        open_depth = depth if goes_on else None
    return "".join(pieces)[1:]
