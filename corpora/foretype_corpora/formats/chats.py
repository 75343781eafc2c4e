"""The messages that Telegram, Slack, Discord, Messenger and Twitter export, as plain words."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from foretype_corpora.corpus import Message, Text
from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.columns import SAMPLE_ROWS
from foretype_corpora.prose.html import html_prose, valid_text
from foretype_corpora.prose.spans import without_addresses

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
    return without_addresses(valid_text(text)).strip()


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


Reader = Callable[[Record], Text | None]

_TELEGRAM_NOT_PROSE = ("pre", "code", "link", "bot_command", "blockquote")
_SLACK_ID = re.compile(r"[UW](?=.*\d)[A-Z\d]+")
_SLACK_WRITTEN = (None, "thread_broadcast", "me_message", "file_share")
_SLACK_REFERENCE = re.compile(r" ?<[@!][^<>]*>| ?<(?:#|\w+:)[^<>|]*>|<(#|\w+:)[^<>|]*\|([^<>]*)>")
_DISCORD_REFERENCE = re.compile(r" ?<(?:[@#][!&]?\d+|a?:\w+:\d+|t:\d+(?::\w)?|https?://[^<>]*)>")
_DISCORD_LINK = re.compile(r"\[([^\[\]]+)\]\(<?https?://[^()\s]*\)")
_EMOJI_NAME = re.compile(r" ?(?<!\w)(?::(?:[a-z][\w+-]*|[+-]1|100):)+(?!\w)")
# Messenger stores these notices like any message, in the account's language.
_MESSENGER_NOTICE = re.compile(
    r"Reacted \S+ to your message ?|Liked a message|You are now connected on Messenger\.?"
    r"|.{1,60} (?:sent an? (?:attachment|link|photo)\.|reacted \S+ to your message ?)"
)
_REPLYING_TO = re.compile(r"\A(?:@\w+\s+)+")


def telegram(record: Record) -> Message | None:
    if record.get("type") == "service" or "forwarded_from" in record or "via_bot" in record:
        return None
    runs = record.get("text")
    text = "".join(
        run if isinstance(run, str) else string_at(run, "text")
        for run in (runs if isinstance(runs, list) else [runs])
        if string_at(run, "type") not in _TELEGRAM_NOT_PROSE
    )
    return message(re.sub(" {2,}", " ", text), record.get("from_id"), record.get("from"))


def slack(record: Record) -> Message | None:
    if record.get("subtype") not in _SLACK_WRITTEN or (
        record.get("bot_id") and not record.get("client_msg_id")
    ):
        return None
    text = _SLACK_REFERENCE.sub(
        lambda found: f"#{found[2]}" if found[1] == "#" and found[2] else found[2] or "",
        string_at(record, "text"),
    )
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    names = _slack_names(record.get("user_profile"))
    return message(unstyled(_EMOJI_NAME.sub("", text)), record.get("user"), *names)


def slack_user(record: Record) -> Message:
    """An entry of users.json, since many messages give only their author's id."""
    names = (*_slack_names(record.get("profile")), *_slack_names(record))
    return Message("", string_at(record, "id"), tuple(filter(None, names)))


def _slack_names(profile: object) -> list[str]:
    return [string_at(profile, key) for key in ("real_name", "display_name", "name", "email")]


def discord(record: Record) -> Message | None:
    """A message as DiscordChatExporter or Discord's own interface gives it."""
    author = record.get("author")
    if not isinstance(author, dict) or author.get("isBot") or author.get("bot"):
        return None
    if record.get("type", 0) not in ("Default", "Reply", 0, 19):
        return None
    names = (author.get(key) for key in ("name", "username", "nickname", "global_name"))
    return message(_discord_words(string_at(record, "content")), author.get("id"), *names)


def discord_row(record: Record) -> Message | None:
    """A row of DiscordChatExporter's CSV."""
    text = _discord_words(string_at(record, "Content"))
    return message(text, record.get("AuthorID"), record.get("Author"))


def discord_package(record: Record) -> str:
    """Discord's data package holds only its owner's messages."""
    return cleaned(_discord_words(string_at(record, "Contents")))


def _discord_words(text: str) -> str:
    return unstyled(_EMOJI_NAME.sub("", _DISCORD_REFERENCE.sub("", _DISCORD_LINK.sub(r"\1", text))))


def messenger(record: Record) -> Message | None:
    if record.get("type", "text") not in ("Generic", "Share", "text", "link", "media"):
        return None
    if "call_duration" in record or record.get("is_unsent") or record.get("isUnsent"):
        return None
    text = _decoded_again(string_at(record, "content")) or string_at(record, "text")
    sender = _decoded_again(string_at(record, "sender_name")) or record.get("senderName")
    return None if _MESSENGER_NOTICE.fullmatch(text) else message(text, sender)


def _decoded_again(text: str) -> str:
    """Messenger and Instagram escape each byte of UTF-8 as if it were a character."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text  # some tool has mended the file already


def tweet(record: Record) -> str | None:
    """An archive holds only its owner's tweets."""
    text = (
        string_at(record, "tweet", "full_text")
        or string_at(record, "full_text")
        or string_at(record, "noteTweet", "core", "text")
    )
    if text.startswith("RT @"):
        return None
    return cleaned(html.unescape(_REPLYING_TO.sub("", text)))


def direct_message(record: Record) -> Message | None:
    text = html.unescape(string_at(record, "messageCreate", "text"))
    return message(text, string_at(record, "messageCreate", "senderId"))


# To add a service, write its reader and list the keys that most of its messages have.
_READERS: list[tuple[set[str], Reader]] = [
    ({"text", "from_id"}, telegram),
    ({"text", "from", "type"}, telegram),
    ({"text", "actor", "action"}, telegram),
    ({"text", "ts", "type"}, slack),
    ({"text", "user"}, slack),
    ({"id", "profile"}, slack_user),
    ({"id", "real_name"}, slack_user),
    ({"content", "author", "timestamp"}, discord),
    ({"Content", "Author", "AuthorID"}, discord_row),
    ({"Contents", "ID", "Timestamp"}, discord_package),
    ({"sender_name", "timestamp_ms"}, messenger),
    ({"sender_name", "content"}, messenger),
    ({"senderName", "timestamp", "text"}, messenger),
    ({"tweet"}, tweet),
    ({"noteTweet"}, tweet),
    ({"full_text", "id_str"}, tweet),
    ({"messageCreate"}, direct_message),
]


def _reader_for(record: Record) -> Reader | None:
    reader = next((reader for keys, reader in _READERS if keys <= record.keys()), None)
    return reader if reader is None or _fits(reader, record) else None


def _fits(reader: Reader, record: Record) -> bool:
    """Tables of other things have some of the same keys."""
    if reader is slack:
        return record.get("type") == "message" or bool(
            _SLACK_ID.fullmatch(string_at(record, "user"))
        )
    if reader is slack_user:
        return bool(_SLACK_ID.fullmatch(string_at(record, "id")))
    if reader is discord:
        return isinstance(record["author"], dict)
    return reader is not tweet or "tweet" not in record or "full_text" in _object(record["tweet"])


def chat_reader(sample: Sequence[object]) -> Reader | None:
    """The reader that most of the first messages call for, if they are a chat's."""
    first = islice(chain.from_iterable(map(messages_in, sample)), SAMPLE_ROWS)
    readers = list(map(_reader_for, first))
    if sample and not readers:
        return telegram  # any reader does for a chat with no messages, whose title is not prose
    best = max(dict.fromkeys(readers), key=readers.count, default=None)
    return best if 2 * readers.count(best) > len(readers) else None


def messages_in(value: object) -> Iterator[Record]:
    """The messages of a chat, of all of an account's chats, or the one that `value` is."""
    record = _object(value)
    lists = [_object(record.get(key)).get("list") for key in ("chats", "left_chats")]
    chats = [chat for found in lists if isinstance(found, list) for chat in found]
    for chat in map(_object, chats or [record.get("dmConversation", record)]):
        inside = chat.get("messages")
        yield from map(_object, inside if isinstance(inside, list) else [chat])


def _object(value: object) -> Record:
    return value if isinstance(value, dict) else {}


_TELEGRAM_MESSAGE = re.compile(r'<div class="message default clearfix[^"]*" id="message')
# Neither of these holds another <div>.
_SENDER = re.compile(r'<div class="from_name">([^<]*)')
_TEXT = re.compile(r'<div class="text">(.*?)(?:</div>|\Z)', re.DOTALL)
_UNREAD = {
    "Discord": re.compile(r'<div class="?chatlog__message-group'),
    "Messenger or Instagram": re.compile(r'<div class="(?:pam )?_3-95 _2p[\w-]+ (?:_a6-g|_2lej)'),
}


def is_chat_page(page: str) -> bool:
    for service, sign in _UNREAD.items():
        if sign.search(page):
            raise CorpusError(
                f"Foretype can't read a {service} export in HTML. Export it again as JSON."
            )
    return bool(_TELEGRAM_MESSAGE.search(page))


def page_messages(page: str) -> Iterator[Message]:
    sender = ""
    for block in _TELEGRAM_MESSAGE.split(page)[1:]:
        block = block.partition('<div class="forwarded body">')[0]
        # A message that follows another by the same person has no name.
        if named := _SENDER.search(block):
            sender = html_prose(named[1])
        text = _TEXT.search(block)
        if found := text and message(html_prose(text[1], unread=["blockquote"]), sender):
            yield found
