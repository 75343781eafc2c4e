"""Which files of a folder or an archive are only an export's lists, settings and attachments."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from foretype_corpora.filetypes import is_binary

Opener = Callable[[], IO[bytes]]

_DATA = r".*\.(?:json|js|css|html|csv)|readme\.txt|.*no[-_]data\.txt"
_ANY_FOLDER = r"(?:[^/]+/)"
_TELEGRAM_FILES = rf"(?:chats/{_ANY_FOLDER})?(?:files|contacts)/.*"


@dataclass(frozen=True)
class _Layout:
    """Patterns for paths, in lower case, below the folder that an export was unpacked to."""

    messages: str
    sign: bytes
    """What the start of such a file holds, since a name alone proves nothing."""
    clutter: str


_LAYOUTS = {
    "Maildir": _Layout(
        r"(?:cur|new)/[^/]+",
        rb"(?im)\A(?:[\w-]+:(?s:.*))??^(?:from|to|subject|received|date):",
        r"tmp/.*|dovecot.*|courier.*|subscriptions|maildirsize|maildirfolder",
    ),
    "Telegram": _Layout(
        r"result\.json",
        rb'"(?:messages|chats|personal_information|about)"\s*:',
        _TELEGRAM_FILES,
    ),
    "Telegram in HTML": _Layout(
        rf"(?:chats/{_ANY_FOLDER})?messages\d*\.html",
        rb'class="page_wrap"',
        rf"(?:css|js|lists)/.*|export_results\.html|{_TELEGRAM_FILES}",
    ),
    "Slack": _Layout(
        rf"users\.json|{_ANY_FOLDER}\d{{4}}-\d\d-\d\d\.json",
        rb'"type"\s*:\s*"message"',
        rf"[^/]+\.json|.*/canvas[^/]*\.json|{_ANY_FOLDER}?(?:attachments|__uploads)/.*",
    ),
    "Discord": _Layout(
        rf"{_ANY_FOLDER}?c?\d+/messages\.(?:json|csv)", rb"Timestamp\b(?s:.*)\bContents", _DATA
    ),
    "Messenger": _Layout(
        r"(?:(?:your_\w+/)?messages/)?(?:inbox|e2ee_cutover|\w+_threads|message_requests)/"
        rf"{_ANY_FOLDER}message_\d+\.(?:json|html)",
        rb'"participants"|<html',
        _DATA,
    ),
    "a Messenger thread": _Layout(
        r"message_\d+\.(?:json|html)", rb'"participants"|<html', "files/.*"
    ),
    "Twitter": _Layout(
        r"(?:data/)?(?:note-|community-)?tweets?(?:-part\d+)?\.js",
        rb"window\.YTD\.",
        r".*\.js|your archive\.html|(?:data/)?readme\.txt|assets/.*|.*_media/.*",
    ),
}
_MAY_HOLD_MESSAGES = re.compile(r"(?i)\.(?:json|js|csv|html)$|(?:cur|new)/")
_WHATSAPP = re.compile(r"(?i)_chat\.txt|.*whatsapp.*\.txt")
_HEAD_BYTES = 4096


def clutter(files: Mapping[str, Opener]) -> set[str]:
    """The labels of the files to pass over. Other files beside an export are read as usual."""
    found = set(_whatsapp_attachments(files))
    candidates = {label: files[label] for label in filter(_MAY_HOLD_MESSAGES.search, files)}
    for layout in _LAYOUTS.values() if candidates else ():
        holds_messages = re.compile(rf"(?is)((?:.*?/)??)(?:{layout.messages})").fullmatch
        is_clutter = re.compile(layout.clutter, re.IGNORECASE).fullmatch
        roots: set[str] = set()
        for label, opener in candidates.items():
            if (path := holds_messages(label)) and path[1] not in roots:
                roots.update(
                    [path[1]] if re.search(layout.sign, _read(opener, _HEAD_BYTES)) else []
                )
        for label in files if roots else ():
            starts = [0, *(slash.end() for slash in re.finditer("/", label))]
            below = [label[start:] for start in starts if label[:start] in roots]
            if any(map(is_clutter, below)) and not holds_messages(label):
                found.add(label)
    return found


def _whatsapp_attachments(files: Mapping[str, Opener]) -> Iterator[str]:
    """They lie beside the chat, which names each after its sender or its "attached:"."""
    for label, opener in files.items():
        if _WHATSAPP.fullmatch(label.rpartition("/")[2]):
            chat, folder = (
                _read(opener).replace("\u200e".encode(), b""),
                PurePosixPath(label).parent,
            )
            for path, other in ((PurePosixPath(other), other) for other in files if other != label):
                if path.parent == folder and not is_binary(other):
                    name = path.name.encode(errors="replace")
                    if b": %b>" % name in chat or b": %b (" % name in chat:
                        yield other


def _read(opener: Opener, size: int = -1) -> bytes:
    try:
        with opener() as stream:
            return stream.read(size)
    except OSError:
        return b""  # reported when the file's turn comes
