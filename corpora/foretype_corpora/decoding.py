"""Bytes to text, and edited text back to bytes in the same encoding."""

import codecs
import re
from dataclasses import dataclass, field

from foretype_corpora.errors import CorpusError, NotTextError

_BOM = "\ufeff"
_UNICODE = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_JIS_ESCAPE = b"\x1b$B"  # ISO-2022-JP is all ASCII, and so also valid UTF-8
# A byte that is not valid becomes a private-use character, which survives cut, paste and undo.
# Python's own stand-ins are lone surrogates, which can't be drawn on a terminal.
_FIRST_STAND_IN = 0x10FE00
_STAND_IN = re.compile("([\U0010fe00-\U0010feff])")
_KEEP_DAMAGE = "foretype-keep-damage"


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
        """An edited text as the file stores it, damaged bytes too. Raises UnicodeEncodeError."""
        if self.data and text == self.text:
            return self.data  # some encodings can store one character in two ways
        runs = _STAND_IN.split(text) if self.damaged else [text]
        return self.bom + b"".join(
            bytes([ord(run) - _FIRST_STAND_IN]) if at % 2 else _encode_exactly(run, self.encoding)
            for at, run in enumerate(runs)
        )


def decode(
    data: bytes, encoding: str | None = None, *, declared: str | None = None, first_line: int = 1
) -> Decoded:
    """Read `data` in `encoding`, or else by its mark, as declared, as UTF-8 or as chardet guesses.

    Messages count lines from `first_line`.
    """
    bom, named = byte_order_mark(data, encoding)
    settled = named or declared
    guessed = damaged = None
    text, bad = _attempt(data, settled or "utf-8")
    # Exports leave a stray NUL in text; binary data is full of them.
    if b"\0" in data and text.count("\0") > max(1, len(text) // 100):
        raise NotTextError("Binary data, not text. If it is UTF-16, pass --encoding utf-16-le.")
    # One byte is found many times faster than three.
    if not settled and _JIS_ESCAPE[0] in data and _JIS_ESCAPE in data and data.isascii():
        bad = data.index(_JIS_ESCAPE)
    codec = settled or ("utf-8" if bad is None or shows_utf8(data) else _guess(data, bad))
    if bad is not None and not settled and codec != "utf-8":
        guessed = (
            f"Read as {codec}, a guess, because line {_line_at(data, bad, 'utf-8', first_line)} is "
            "not UTF-8. If the letters are wrong, name the encoding: for UTF-8 with a damaged "
            "byte, pass --encoding utf-8."
        )
        text, bad = _attempt(data, codec)
    if bad is not None:
        damaged = (
            f"Line {_line_at(data, bad, codec, first_line)} is the first with a byte that is not "
            f"valid {codec}. If the text is in another encoding, pass --encoding."
        )
        text = data.decode(codec, _KEEP_DAMAGE)
    return Decoded(text.removeprefix(_BOM), codec, bom, guessed, damaged, data)


def byte_order_mark(head: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The mark that a file starts with, and its codec if that or `encoding` settles it."""
    marked = next((codec for codec in _UNICODE if head.startswith(_BOM.encode(codec))), None)
    # Python's utf-8-sig, utf-16 and utf-32 write a mark of their own, which would change a file.
    codec = codec_name(encoding).removesuffix("-sig") if encoding else marked
    if codec in ("utf-16", "utf-32"):
        codec = f"{codec}-be" if marked == f"{codec}-be" else f"{codec}-le"
    return _BOM.encode(marked) if marked and marked == codec else b"", codec


def _attempt(data: bytes, codec: str) -> tuple[str, int | None]:
    """The text, and the offset of the first byte that is not valid."""
    try:
        return data.decode(codec), None
    except UnicodeDecodeError as error:
        return data.decode(codec, "replace"), error.start


def shows_utf8(data: bytes) -> bool:
    """Whether the bytes beyond ASCII are mostly UTF-8, which other encodings seldom form."""
    text = data.decode("utf-8", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii > 4 * text.count("\ufffd")


def _guess(data: bytes, bad: int) -> str:
    import chardet

    # chardet reads only the start of what it is given, and plain ASCII tells it nothing.
    start = data.rfind(b"\n", 0, max(0, bad - 1000)) + 1
    sample = data[max(start, bad - 10_000) : bad + 200_000].translate(None, b"\0\x1a")
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, prefer_superset=True, compat_names=False)
    if found["encoding"] is None:
        raise NotTextError("Binary data, not text. If it is text, pass --encoding.")
    return codec_name(found["encoding"])


def _line_at(data: bytes, offset: int, codec: str, first_line: int) -> int:
    return first_line + len(re.findall(r"\r\n?|\n", data[:offset].decode(codec, "replace")))


def codec_name(encoding: str) -> str:
    """Python's name for a text encoding."""
    try:
        b"\xff".decode(encoding, _KEEP_DAMAGE)  # lookup alone also accepts base64 and punycode
        return codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        raise CorpusError(
            f"Unknown encoding {encoding!r}. Pass one such as --encoding utf-8, cp1252 or cp949."
        ) from error


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    damage = error.object[error.start : error.end]
    return "".join(chr(_FIRST_STAND_IN + byte) for byte in damage), error.end


codecs.register_error(_KEEP_DAMAGE, _stand_ins)


def _encode_exactly(text: str, codec: str) -> bytes:
    """Some codecs write a look-alike for a character that they lack, such as "\\" for "¥"."""
    data = text.encode(codec)
    if (again := data.decode(codec, "replace")) != text:
        at = next((at for at, c in enumerate(text) if again[at : at + 1] != c), 0)
        raise UnicodeEncodeError(codec, text, at, at + 1, "it would be read as another character")
    return data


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
