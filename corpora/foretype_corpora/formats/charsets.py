"""What the encoding that a mail or a web page declares really means."""

import webencodings

from foretype_corpora.decoding import codec_name
from foretype_corpora.errors import CorpusError

# Mail programs write these when they don't know, whatever the bytes are.
_SAYS_NOTHING = ("us-ascii", "unknown-8bit")


def declared_encoding(label: str | None) -> str | None:
    """The codec for a label in the WHATWG's table, where Latin-1 means Windows-1252."""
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
