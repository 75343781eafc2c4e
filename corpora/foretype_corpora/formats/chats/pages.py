"""Chats that were exported as web pages."""

import re
from collections.abc import Iterator

from foretype_corpora.authors import Message
from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.chats.words import message
from foretype_corpora.formats.markup import html_prose

_TELEGRAM_MESSAGE = re.compile(r'<div class="message default clearfix[^"]*" id="message')
# Neither of these holds another <div>.
_SENDER = re.compile(r'<div class="from_name">([^<]*)')
_TEXT = re.compile(r'<div class="text">(.*?)(?:</div>|\Z)', re.DOTALL)
_UNREAD = {
    "Discord": re.compile(r'<div class="?chatlog__message-group'),
    "Messenger or Instagram": re.compile(r'<div class="(?:pam )?_3-95 _2p[\w-]+ (?:_a6-g|_2lej)'),
}


def is_chat(page: str) -> bool:
    for service, sign in _UNREAD.items():
        if sign.search(page):
            raise CorpusError(
                f"Foretype can't read a {service} export in HTML. Export it again as JSON."
            )
    return bool(_TELEGRAM_MESSAGE.search(page))


def messages(page: str) -> Iterator[Message]:
    sender = ""
    for block in _TELEGRAM_MESSAGE.split(page)[1:]:
        block = block.partition('<div class="forwarded body">')[0]
        # A message that follows another by the same person has no name.
        if named := _SENDER.search(block):
            sender = html_prose(named[1])
        text = _TEXT.search(block)
        if found := text and message(html_prose(text[1], unread=["blockquote"]), sender):
            yield found
