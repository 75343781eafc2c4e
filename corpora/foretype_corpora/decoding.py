"""Bytes to text."""

import codecs
import re
from dataclasses import dataclass, field

from foretype_corpora.encoding import KEEP_DAMAGE, STAND_IN, encode_edited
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
        return STAND_IN.sub("\ufffd", self.text) if self.damaged else self.text

    def encode(self, text: str) -> bytes:
        """An edited text, with its unedited parts byte for byte. Raises UnicodeEncodeError."""
        stored = self.data.removeprefix(self.bom)
        return self.bom + encode_edited(text, stored, self.encoding, bool(self.damaged))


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
        text = data.decode(codec, KEEP_DAMAGE)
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
