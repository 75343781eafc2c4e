"""The Chit-Chat dataset of BYU's PCC lab, without its spam, contact details and obscenities.

Its writers earned points for chatting, and some of them padded their score.
"""

import json
import re
import string
from collections import Counter
from collections.abc import Iterator

from foretype_corpora.english import english_words
from foretype_corpora.named import chitchat_file
from foretype_corpora.obscenity import is_obscene

_SEPARATORS = bytes.maketrans(
    string.punctuation.encode() + string.digits.encode() + string.ascii_uppercase.encode(),
    b" " * (len(string.punctuation) + len(string.digits)) + string.ascii_lowercase.encode(),
)
# The first pattern is a cheap way to rule out the second.
_MAY_HOLD_CONTACT = re.compile(r"[\d@*]|[.:/][\w/]")
_CONTACT = re.compile(
    r"""https?:|www\.|\w\.(?:com|org|net|edu|gov|io|be|ly|gl|gg|co|tv|fm|uk)\b|\w@\w|\s@\w
    |@\s*(?:gmail|yahoo|hotmail)|\b[a-z]\w*\*+(?:ck|t|k|ch)(?:ing|ed|s)?\b
    |\d{3}\W{0,3}\d{3}\W{0,3}\d{4}|\b\d{3}[-.]\d{4}\b
    |\b\d{2,5}\ (?:[nsew]|north|south|east|west)\.?,?\ \d{2,5}\b
    |\b\d{2,5}\ (?:\w+\.?\ ){1,2}(?:street|st|avenue|ave|road|rd|blvd|lane|ln|dr|(?-i:Drive))\b
    |\b(?:apt|p\.?o\.?\ box)\.?\ \#?\d""",
    re.IGNORECASE | re.VERBOSE,
)
# Slang and names that the word list lacks count as words once this many chats have used them.
_CHATS_FOR_A_WORD = 3
_MASHING = re.compile(
    rb"[asdfghjkl]+|[^aeiouy]+|.*(?:[^aeiouy\x80-\xff]{6}|asdf|qwer|zxc).*|.{25,}"
)
_SOUND = re.compile(rb"[ha]+|[hm]+|a*h+|(?:l[ol]+)|sh+|[bg]r+|z+|pf+t*|ps+h*t*")
_SHORTEST_PASTE = 12


def read() -> Iterator[str]:
    """One text for each chat, with a paragraph for each message."""
    chats = [
        [message["text"].strip() for turn in chat["messages"] for message in turn]
        for chat in json.loads(chitchat_file().read_bytes()).values()
    ]
    return ("\n\n".join(chat) for chat in clean(chats))


def clean(chats: list[list[str]]) -> Iterator[list[str]]:
    """The messages of each chat that are worth learning from."""
    # Bytes split and fold several times faster than text does.
    folded = ["\0".join(chat).encode(errors="replace").translate(_SEPARATORS) for chat in chats]
    spread: Counter[bytes] = Counter()
    for text in folded:
        spread.update(set(text.replace(b"\0", b" ").split()))
    english = {word.encode() for word, _ in english_words()}
    unknown = spread.keys() - english
    mashed = {word for word in unknown if _is_mashed(word)}
    strange = mashed | {word for word in unknown if spread[word] < _CHATS_FOR_A_WORD}
    banned = {word for word in spread if is_obscene(word.decode())}
    banned |= {word for word in mashed if len(word) > 5}
    pasted: set[bytes] = set()
    for chat, text in zip(chats, folded, strict=True):
        kept, said = [], set()
        for message, plain in zip(chat, text.split(b"\0"), strict=False):
            words = plain.split()
            seen = pasted if len(words) >= _SHORTEST_PASTE else said
            if plain not in seen and banned.isdisjoint(words) and not _is_spam(words, strange):
                seen.add(plain)
                if not (_MAY_HOLD_CONTACT.search(message) and _CONTACT.search(message)):
                    kept.append(message)
        yield kept


def _is_mashed(word: bytes) -> bool:
    return len(word) > 1 and bool(_MASHING.fullmatch(word)) and not _SOUND.fullmatch(word)


def _is_spam(words: list[bytes], strange: set[bytes]) -> bool:
    distinct = set(words)
    if len(words) >= 3 and 2 * len(distinct) < len(words):
        return True
    if sum(map(len, words[:6])) <= len(words[:6]):
        return True
    return 2 * len(distinct & strange) > len(distinct)
