"""A WhatsApp chat, as an iPhone or an Android phone exports it in any locale."""

import re
from collections.abc import Iterable, Iterator

from foretype_corpora.corpus import Message
from foretype_corpora.formats.chats import message, unstyled
from foretype_corpora.formats.item import Item

_DIRECTION_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_MARK = re.compile(f"[{_DIRECTION_MARKS}]")
# Around its time, a locale may put a few letters: "klo", "p. m.", "da tarde" or "오후".
_WORDS = r"[^\d\n\[\]:]{0,16}?"
_DATE = r"\d{1,4}\u200f?[./-] ?\d{1,2}\u200f?[./-] ?\d{1,4}"
_TIME = r"\d{1,2}(?:[:.]| h )\d\d(?:(?:[:.]| min )\d\d)?"
_STAMP = rf"(?:{_DATE}(?!\d){_WORDS}{_TIME}|{_WORDS}{_TIME}(?!\d){_WORDS}{_DATE}){_WORDS}"
_ENTRY = re.compile(
    rf"^[{_DIRECTION_MARKS}]*(?:(?P<iphone>\[){_STAMP}\][ \xa0]"
    rf"|(?=\d|[^\x00-\u024f]){_STAMP}[ \xa0][-–][ \xa0])",
    re.MULTILINE,
)
# A notice has no sender, but may quote a group's new name that has a colon.
_SENDER = re.compile(
    r'([^:\n"“„«]{1,60}?(?:["“„«][^:\n"“”«»]+["”“»][^:\n]{0,30}?)?)\s?:(?:[ \xa0]|$)', re.MULTILINE
)
_LOG_LEVEL = re.compile(r"(?i)\b(?:trace|debug|info|notice|warn(?:ing)?|error|critical|fatal)\b")
_SURE_SIGN = re.compile(
    r"(?i)\] [^:\n]+: \u200e|: <[^<>\n]+>$|\A.*(?:whatsapp|end-to-end)", re.MULTILINE
)
# An iPhone starts each of its notices with a left-to-right mark, in every language.
_IPHONE_NOTICE = re.compile(
    r"\A\u200e(?s:.*)|\A.*(?:\.\w{2,4}| •) \u200e.*| \u200e[^\u200e\n]{1,200}\s*\Z"
)
_ANDROID_NOTICE = re.compile(
    r"\A(?:<[^<>\n]+>|(.+\.[a-z]\w{1,3}) \([^()\n]+\)(?:\n\1)?|null|"
    r"\w+: https://maps\.google\.\S+"
    r"|This message was deleted|You deleted this message|Missed (?:voice|video) call)\.?$"
    r"| <[^<>\n]+ [^<>\n]+>\s*\Z",
    re.MULTILINE,
)
_HEAD_LENGTH = 20_000


def is_chat(text: str, item: Item) -> bool:
    """A diary or a log may have time stamps too, but not a few people's names after them."""
    head = text[:_HEAD_LENGTH].lstrip()
    if not _ENTRY.match(head):
        return False
    entries = [_MARK.sub("", body) for _, body in _entries([head])]
    senders = [found[1] for body in entries if (found := _SENDER.match(body))]
    if not senders or 2 * sum(bool(_LOG_LEVEL.search(each)) for each in senders) > len(senders):
        return False
    if re.search(r"(?i)whatsapp|(?:^|/)_chat\.txt$", item.name) or _SURE_SIGN.search(head):
        return True
    names = [sender for sender in senders if _is_name(sender)]
    lines = sum(bool(line.strip()) for line in head.split("\n"))
    likely = (
        2 * len(names) >= len(entries)
        and 5 * len(names) >= 4 * len(senders)
        and 4 * len(entries) >= lines
        and len(set(names)) <= max(4, len(names) // 2)
    )
    if likely:
        item.note("Read as a WhatsApp chat. If it is a diary, end its name in .md.")
    return likely


def _is_name(sender: str) -> bool:
    words = sender.lstrip("~").split()
    if not words or re.search(r"[\[\]=_/]|\w\.\w", sender):
        return False
    return len(words) == 1 or (len(words) <= 6 and not words[-1].islower())


def messages(parts: Iterable[str]) -> Iterator[Message]:
    for iphone, entry in _entries(parts):
        if sender := _SENDER.match(entry):
            body = entry[sender.end() :]
            body = _IPHONE_NOTICE.sub("", body) if iphone else body
            body = _ANDROID_NOTICE.sub("", _MARK.sub("", body))
            if found := message(unstyled(body), " ".join(_MARK.sub("", sender[1]).split())):
                yield found


def _entries(parts: Iterable[str]) -> Iterator[tuple[bool, str]]:
    """What follows each time stamp, which may run over several lines and into the next part."""
    iphone = False
    pending: list[str] = []
    for part in parts:
        position = 0
        for stamp in _ENTRY.finditer(part):
            if entry := "".join([*pending, part[position : stamp.start()]]).rstrip():
                yield iphone, entry
            pending, position, iphone = [], stamp.end(), bool(stamp["iphone"])
        pending.append(part[position:])
    yield iphone, "".join(pending).rstrip()
