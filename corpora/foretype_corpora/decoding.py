"""Bytes to text, and edited text back to bytes, leaving what was not edited as it was stored."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from foretype_corpora.errors import CorpusError, NotTextError

_BOM = "\ufeff"
_UNICODE = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_JIS_ESCAPE = b"\x1b$B"  # ISO-2022-JP is all ASCII, and so also valid UTF-8
_BINARY = "Binary data, not text. If it is UTF-16, pass --encoding utf-16-le."


@dataclass(frozen=True)
class Decoded:
    """Text and the way it was stored: `encode(text)` gives the bytes back."""

    text: str
    encoding: str
    bom: bytes
    guessed: str | None = None
    """What to tell the user, if the encoding is a guess."""
    damaged: str | None = None
    """What to tell the user, if the text holds stand-ins for bytes that the encoding lacks."""
    data: bytes = field(default=b"", repr=False, compare=False)

    @property
    def readable(self) -> str:
        """The text with U+FFFD for each damaged byte, for callers that never write it back."""
        return _STAND_IN.sub("\ufffd", self.text) if self.damaged else self.text

    def encode(self, text: str) -> bytes:
        """An edited text, with its unedited parts byte for byte. Raises UnicodeEncodeError."""
        stored = self.data.removeprefix(self.bom)
        return self.bom + _encode_edited(text, stored, self.encoding, bool(self.damaged))


def decode(
    data: bytes, encoding: str | None = None, *, declared: str | None = None, first_line: int = 1
) -> Decoded:
    """Read `data` in `encoding`, or else by its mark, as declared, as UTF-8 or as chardet guesses.

    Messages count lines from `first_line`.
    """
    marked = _marked(data)
    codec = _without_implied_bom(codec_name(encoding or marked or declared or "utf-8"), data)
    known = bool(encoding or marked or declared)
    guessed = damaged = None
    text, bad = _attempt(data, codec)
    # One byte is found many times faster than three.
    if not known and _JIS_ESCAPE[0] in data and _JIS_ESCAPE in data and data.isascii():
        bad = data.index(_JIS_ESCAPE)
    # Exports leave a stray NUL in text; binary data is full of them.
    if b"\0" in data and text.count("\0") > max(1, len(text) // 100):
        raise NotTextError(_BINARY)
    if bad is not None and not known:
        line = _line_at(data, bad, codec, first_line)
        codec = _guess(data, bad, line)
        if codec != "utf-8":
            guessed = (
                f"Read as {codec}, a guess, because line {line} is not UTF-8. If the letters are "
                "wrong, name the encoding: for UTF-8 with a damaged byte, pass --encoding utf-8."
            )
            text, bad = _attempt(data, codec)
    if bad is not None:
        text = data.decode(codec, _KEEP_DAMAGE)
        damaged = (
            f"Line {_line_at(data, bad, codec, first_line)} is the first with a byte that is not "
            f"valid {codec}. If the text is in another encoding, pass --encoding."
        )
    bom = _BOM.encode(codec) if text.startswith(_BOM) else b""
    return Decoded(text.removeprefix(_BOM), codec, bom, guessed, damaged, data)


def byte_order_mark(head: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The mark that a file starts with, and its codec if that or `encoding` settles it."""
    marked = _marked(head)
    codec = _without_implied_bom(codec_name(encoding), head) if encoding else marked
    return _BOM.encode(marked) if marked and marked == codec else b"", codec


def _marked(data: bytes) -> str | None:
    return next((codec for codec in _UNICODE if data.startswith(_BOM.encode(codec))), None)


def _attempt(data: bytes, codec: str) -> tuple[str, int | None]:
    """The text, and the offset of the first byte that is not valid."""
    try:
        return data.decode(codec), None
    except UnicodeError as error:
        if not isinstance(error, UnicodeDecodeError) or codec in ("idna", "punycode"):
            raise CorpusError(f"Not valid {codec} text. Pass the right --encoding.") from error
        return data.decode(codec, "replace"), error.start


def _guess(data: bytes, bad: int, line: int) -> str:
    import chardet

    # chardet reads only the start of what it is given, and plain ASCII tells it nothing.
    start = data.rfind(b"\n", 0, max(0, bad - 1000)) + 1
    sample = data[max(start, bad - 10_000) : bad + 200_000].translate(None, b"\0\x1a")
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, prefer_superset=True, compat_names=False)
    if found["encoding"] is None:
        raise NotTextError(
            f"Binary data, not text: line {line} is not UTF-8. If it is text, pass --encoding."
        )
    return codec_name(found["encoding"])


def _line_at(data: bytes, offset: int, codec: str, first_line: int) -> int:
    return first_line + len(re.findall(r"\r\n?|\n", data[:offset].decode(codec, "replace")))


def codec_name(encoding: str) -> str:
    """Python's name for a text encoding."""
    try:
        "a".encode(encoding)  # lookup alone also accepts codecs such as base64
        return codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        raise CorpusError(
            f"Unknown encoding {encoding!r}. Pass one such as --encoding utf-8, cp1252 or cp949."
        ) from error


def _without_implied_bom(codec: str, data: bytes) -> str:
    """These codecs write a mark and a byte order of their own, which would change a saved file."""
    if codec in ("utf-16", "utf-32"):
        return f"{codec}-be" if data.startswith(_BOM.encode(f"{codec}-be")) else f"{codec}-le"
    return codec.removesuffix("-sig")


# A byte that is not valid becomes a private-use character, which survives cut, paste and undo.
# Python's own stand-ins are lone surrogates, which can't be drawn on a terminal.
_FIRST_STAND_IN = 0x10FE00
_STAND_IN = re.compile("([\U0010fe00-\U0010feff])")
_KEEP_DAMAGE = "foretype-keep-damage"
_LONGEST_EXACT_DIFF = 2000  # past it, difflib's quadratic time would be felt

Piece = tuple[str, bytes]


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    damage = error.object[error.start : error.end]
    return "".join(chr(_FIRST_STAND_IN + byte) for byte in damage), error.end


codecs.register_error(_KEEP_DAMAGE, _stand_ins)


def _encode_edited(text: str, stored: bytes, codec: str, damaged: bool) -> bytes:
    """`text` is an edited reading of `stored`, which has stand-ins if it is `damaged`.

    Encoding afresh is not always enough: CP932 stores "≒" as 81 E0 or as 87 90, and writes 81 E0.
    """

    def encode(part: str) -> bytes:
        runs = _STAND_IN.split(part) if damaged else [part]
        return b"".join(
            bytes([ord(run) - _FIRST_STAND_IN]) if at % 2 else _encode_exactly(run, codec)
            for at, run in enumerate(runs)
        )

    def round_trips(data: bytes) -> bool:
        try:
            return encode(data.decode(codec, _KEEP_DAMAGE)) == data
        except UnicodeEncodeError:
            return False

    def by_character(data: bytes, part: str) -> bytes:
        if round_trips(data):
            return encode(part)
        old = list(_pieces((data[at : at + 1] for at in range(len(data))), codec))
        spliced = _respell(old, part, encode)
        return spliced if spliced.decode(codec, _KEEP_DAMAGE) == part else encode(part)

    if round_trips(stored):
        return encode(text)
    lines = list(_pieces(iter(stored.splitlines(keepends=True)), codec))
    spliced = _splice(lines, re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text), by_character)
    # With shift states, as in ISO-2022-JP, an edit can change the meaning of the bytes after it.
    return spliced if spliced.decode(codec, _KEEP_DAMAGE) == text else encode(text)


def _encode_exactly(text: str, codec: str) -> bytes:
    """Some codecs write a look-alike for a character that they lack, such as "\\" for "¥"."""
    data = text.encode(codec)
    if (again := data.decode(codec, "replace")) != text:
        at = _shared_start(list(text[:-1]), list(again))
        raise UnicodeEncodeError(codec, text, at, at + 1, "it would be read as another character")
    return data


def _pieces(chunks: Iterator[bytes], codec: str) -> Iterator[Piece]:
    """Each chunk with its text. One that completes no character is joined to the next."""
    decoder, pending = codecs.getincrementaldecoder(codec)(_KEEP_DAMAGE), b""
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


# Mail programs write these when they don't know, whatever the bytes are.
_SAYS_NOTHING = ("us-ascii", "unknown-8bit")


def declared_encoding(label: str | None) -> str | None:
    """The codec for a label in the WHATWG's table, where Latin-1 means Windows-1252."""
    import webencodings

    if not label or label in _SAYS_NOTHING:
        return None
    found = webencodings.lookup(label)
    if found and found.name == "gbk":
        return "gb18030"  # the standard reads both with this decoder
    # Mail also uses encodings that browsers refuse, such as UTF-7 and ISO-2022-KR.
    usable = found and found.name not in ("replacement", "x-user-defined")
    try:
        return codec_name(found.codec_info.name if found and usable else label)
    except CorpusError:
        return None  # an unknown label declares nothing
