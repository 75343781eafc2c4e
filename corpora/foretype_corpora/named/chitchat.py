"""The Chit-Chat dataset of BYU's PCC lab, without its spam, contact details and obscenities.

Its writers earned points for chatting, and some of them padded their score.
"""

import json
import re
import string
from collections import Counter
from collections.abc import Iterator

from foretype_corpora.named import chitchat_file
from foretype_corpora.obscenity import is_obscene
from foretype_corpora.packaged import english_words

_SEPARATORS = bytes.maketrans(
    string.punctuation.encode() + string.digits.encode() + string.ascii_uppercase.encode(),
    b" " * (len(string.punctuation) + len(string.digits)) + string.ascii_lowercase.encode(),
)
# Links, addresses, phone numbers and starred-out swearing. The first pattern is a cheap screen.
_MAY_HOLD_CONTACT = re.compile(r"[0-9@*/.](?:(?<!\.)|\w)")
_CONTACT = re.compile(
    r"""https?:|www\.|\w\.(?:com|org|net|edu|gov|io|be|ly|gl|gg|co|tv|fm|uk)\b|\w@\w|\s@\w
    |@\s*(?:gmail|yahoo|hotmail)|\b[a-z]\w*(?:\*{2}|\*c?[kt])
    |\d{3}\W{0,3}\d{3}\W{0,3}\d{4}|\b\d{3}[-.]\d{4}\b
    |\b\d{2,5}\ (?:[nsew]|north|south|east|west)\.?,?\ \d{2,5}\b
    |\b\d{2,5}\ (?:\w+\.?\ ){1,2}(?:street|st|avenue|ave|road|rd|blvd|lane|ln|dr|(?-i:Drive))\b
    |\b(?:apt|p\.?o\.?\ box)\.?\ \#?\d""",
    re.IGNORECASE | re.VERBOSE,
)
# Slang and names that the word list lacks count as words once this many chats have used them.
_CHATS_FOR_A_WORD = 3
_MASHING = re.compile(rb"[asdfghjkl]{2,}|[^aeiouy]{2,}|.*(?:[^aeiouy]{6}|asdf|qwer|zxc).*|.{25,}")
_SOUND = re.compile(rb"[ha]+|[hm]+|l[ol]+|sh|[bg]r|pft?|psh?t?")
_HELD_KEY = re.compile(rb"(.)\1+")
# Words in a message, from which a repeat is a paste: within one chat, and across chats.
_PASTE_IN_CHAT = 4
_PASTE_ANYWHERE = 12
_SHORTEST_FLOOD = 20


def read() -> Iterator[str]:
    """One text for each chat, with a paragraph for each message."""
    dataset = json.loads(chitchat_file().read_bytes(), object_hook=lambda o: o.get("text", o))
    chats = [
        [message.strip() for turn in chat["messages"] for message in turn]
        for chat in dataset.values()
    ]
    return ("\n\n".join(chat) for chat in clean(chats))


def clean(chats: list[list[str]]) -> Iterator[list[str]]:
    """The messages of each chat that are worth learning from."""
    # Bytes fold and split several times faster than text does.
    folded = ["\0".join(chat).encode("ascii", "replace").translate(_SEPARATORS) for chat in chats]
    strange, banned = _judge_words(folded)
    pasted: set[bytes] = set()
    for chat, text in zip(chats, folded, strict=True):
        kept: list[str] = []
        said: set[bytes] = set()
        previous = b""
        for message, plain in zip(chat, text.split(b"\0"), strict=False):
            words = plain.split()
            if plain == previous or _is_spam(words, strange, banned) or _has_contact(message):
                continue
            previous = plain
            if len(words) >= _PASTE_IN_CHAT:
                seen = pasted if len(words) >= _PASTE_ANYWHERE else said
                if plain in seen:
                    continue
                seen.add(plain)
            kept.append(message)
        yield [] if _is_flood(chat, kept) else kept


def _judge_words(chats: list[bytes]) -> tuple[set[bytes], set[bytes]]:
    """The words that count against a message, and those of them that rule it out alone."""
    spread: Counter[bytes] = Counter()
    for text in chats:
        spread.update(set(text.replace(b"\0", b" ").split()))
    unknown = spread.keys() - {word.encode() for word, _ in english_words()}
    mashed = {word for word in unknown if _is_mashed(word)}
    rare = {word for word in unknown if spread[word] < _CHATS_FOR_A_WORD}
    rare -= {word for word in rare if _SOUND.fullmatch(word)}
    banned = {word for word in spread if is_obscene(word.decode())}
    return banned | mashed | rare, banned | {word for word in mashed if len(word) > 5}


def _is_mashed(word: bytes) -> bool:
    if not _MASHING.fullmatch(word):
        return False
    once = _HELD_KEY.sub(rb"\1", word)  # "righttttt" is only emphasis
    return bool(_MASHING.fullmatch(once)) and not _SOUND.fullmatch(once)


def _is_spam(words: list[bytes], strange: set[bytes], banned: set[bytes]) -> bool:
    distinct = set(words)
    if 2 * len(distinct) < len(words) or (
        len(distinct) < 3 and max(map(len, words), default=0) < 2
    ):
        return True
    odd = distinct & strange
    return bool(odd) and (2 * len(odd) > len(distinct) or not banned.isdisjoint(odd))


def _has_contact(message: str) -> bool:
    return bool(_MAY_HOLD_CONTACT.search(message) and _CONTACT.search(message))


def _is_flood(chat: list[str], kept: list[str]) -> bool:
    """Mostly spam, or mostly a program's sentences, which all start with the same word."""
    if len(chat) < _SHORTEST_FLOOD:
        return False
    openings = Counter([message.partition(" ")[0] for message in kept])
    return 2 * len(kept) < len(chat) or 3 * max(openings.values()) > 2 * len(kept)
