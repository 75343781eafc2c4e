"""Edited text back to bytes, leaving what was not edited as it was stored."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator

# A byte that is not valid becomes a private-use character, which survives cut, paste and undo.
# Python's own stand-ins are lone surrogates, which can't be drawn on a terminal.
_FIRST_STAND_IN = 0x10FE00
STAND_IN = re.compile("([\U0010fe00-\U0010feff])")
KEEP_DAMAGE = "foretype-keep-damage"
_LONGEST_EXACT_DIFF = 2000  # past it, difflib's quadratic time would be felt

Piece = tuple[str, bytes]


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    damage = error.object[error.start : error.end]
    return "".join(chr(_FIRST_STAND_IN + byte) for byte in damage), error.end


codecs.register_error(KEEP_DAMAGE, _stand_ins)


def encode_edited(text: str, stored: bytes, codec: str, damaged: bool) -> bytes:
    """`text` is an edited reading of `stored`, which has stand-ins if it is `damaged`.

    Encoding afresh is not always enough: CP932 stores "≒" as 81 E0 or as 87 90, and writes 81 E0.
    """

    def encode(part: str) -> bytes:
        runs = STAND_IN.split(part) if damaged else [part]
        return b"".join(
            bytes([ord(run) - _FIRST_STAND_IN]) if at % 2 else _encode_exactly(run, codec)
            for at, run in enumerate(runs)
        )

    def round_trips(data: bytes) -> bool:
        try:
            return encode(data.decode(codec, KEEP_DAMAGE)) == data
        except UnicodeEncodeError:
            return False

    def by_character(data: bytes, part: str) -> bytes:
        if round_trips(data):
            return encode(part)
        old = list(_pieces((data[at : at + 1] for at in range(len(data))), codec))
        spliced = _respell(old, part, encode)
        return spliced if spliced.decode(codec, KEEP_DAMAGE) == part else encode(part)

    if round_trips(stored):
        return encode(text)
    lines = list(_pieces(iter(stored.splitlines(keepends=True)), codec))
    spliced = _splice(lines, re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text), by_character)
    # With shift states, as in ISO-2022-JP, an edit can change the meaning of the bytes after it.
    return spliced if spliced.decode(codec, KEEP_DAMAGE) == text else encode(text)


def _encode_exactly(text: str, codec: str) -> bytes:
    """Some codecs write a look-alike for a character that they lack, such as "\\" for "¥"."""
    data = text.encode(codec)
    if (again := data.decode(codec, "replace")) != text:
        at = _shared_start(list(text[:-1]), list(again))
        raise UnicodeEncodeError(codec, text, at, at + 1, "it would be read as another character")
    return data


def _pieces(chunks: Iterator[bytes], codec: str) -> Iterator[Piece]:
    """Each chunk with its text. One that completes no character is joined to the next."""
    decoder, pending = codecs.getincrementaldecoder(codec)(KEEP_DAMAGE), b""
    for chunk in chunks:
        pending += chunk
        if text := decoder.decode(chunk):
            yield text, pending
            pending = b""
    if (text := decoder.decode(b"", final=True)) or pending:
        yield text, pending


def _respell(old: list[Piece], new: str, encode: Callable[[str], bytes]) -> bytes:
    """Give each character of an edited line the bytes that it had."""
    spellings: dict[str, list[bytes]] = {}
    for character, data in reversed(old):
        spellings.setdefault(character, []).append(data)
    counts = Counter(new)
    if any(len(set(found)) > 1 and len(found) != counts[c] for c, found in spellings.items()):
        # One of a character's spellings came or went, and only a diff can tell which.
        return _splice(old, list(new), lambda _, changed: encode(changed))
    return b"".join(spellings[c].pop() if spellings.get(c) else encode(c) for c in new)


def _splice(old: list[Piece], new: list[str], change: Callable[[bytes, str], bytes]) -> bytes:
    """The old bytes of the pieces that stayed, and `change(old bytes, new text)` for the rest."""
    from difflib import SequenceMatcher

    texts, stored = [text for text, _ in old], [data for _, data in old]
    head = _shared_start(texts, new)
    tail = _shared_start(texts[head:][::-1], new[head:][::-1])
    before, after = texts[head : len(texts) - tail], new[head : len(new) - tail]
    # Pieces that read alike and are stored differently must not anchor the alignment.
    spellings = Counter(text for text, _ in set(old))
    long = len(after) > _LONGEST_EXACT_DIFF
    matcher = SequenceMatcher(lambda text: spellings[text] > 1, before, after, autojunk=long)
    middle = []
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        data = b"".join(stored[head + start : head + end])
        middle.append(data if tag == "equal" else change(data, "".join(after[new_start:new_end])))
    return b"".join([*stored[:head], *middle, *stored[len(stored) - tail :]])


def _shared_start(first: list[str], second: list[str]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
