"""Bytes to text."""

import codecs
from dataclasses import dataclass

from foretype_corpora.errors import CorpusError, NotTextError

TYPE_CHECKING = False  # importing typing would double this package's import time
if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Left to choose among all it knows, charset-normalizer garbles Windows-1252.
_CANDIDATES = ["utf_8", "utf_16", "cp1252", "cp949"]
_BOM = "\ufeff"


@dataclass(frozen=True)
class Decoded:
    """Text and the way it was stored: `bom + text.encode(encoding)` gives the bytes back."""

    text: str
    encoding: str
    bom: bytes


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Read `data` in the given encoding, or else in the one that charset-normalizer finds."""
    if encoding is None:
        from charset_normalizer import from_bytes

        # No threshold: text that is mostly symbols is still text.
        matches = from_bytes(
            data, cp_isolation=_CANDIDATES, threshold=float("inf"), preemptive_behaviour=False
        )
        match = min(matches, key=_rank, default=None)
        if match is None:
            raise NotTextError("Not text in a known encoding. If it is text, pass --encoding.")
        encoding = match.encoding
    codec = _without_implied_bom(codec_name(encoding), data)
    try:
        text = data.decode(codec)
    except UnicodeError as error:
        raise CorpusError(
            f"Not valid {encoding} text. Pass the right --encoding, or leave it out."
        ) from error
    # Exports leave a stray NUL in text; binary data is full of them.
    if b"\0" in data and text.count("\0") > max(1, len(text) // 100):
        raise NotTextError("Binary data, not text. If it is UTF-16, pass --encoding utf-16-le.")
    bom = _BOM.encode(codec) if text.startswith(_BOM) else b""
    return Decoded(text.removeprefix(_BOM), codec, bom)


def _rank(match: "CharsetMatch") -> tuple[bool, bool, bool]:
    """The library takes "£5" in UTF-8, or one "I’m" in a long file, for Korean."""
    stray_korean = match.encoding == "cp949" and match.multi_byte_usage < 0.01
    return not match.bom, match.encoding != "utf_8", stray_korean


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
