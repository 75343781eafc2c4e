import codecs
import random

import pytest

from foretype_corpora import CorpusError, decode

WESTERN = "The café isn’t open, said Zoë.\r\nWe left at noon.\n"
KOREAN = "저는 김치를 먹습니다.\n오늘은 날씨가 좋습니다.\n"


@pytest.mark.parametrize(
    ("text", "encoding", "bom"),
    [
        ("", "utf-8", b""),
        ("hi", "utf-8", b""),
        (WESTERN, "utf-8", b""),
        (WESTERN, "utf-8", codecs.BOM_UTF8),
        (WESTERN, "utf-16-le", codecs.BOM_UTF16_LE),
        (KOREAN, "utf-16-be", codecs.BOM_UTF16_BE),
        (WESTERN, "cp1252", b""),
        ("don’t", "cp1252", b""),
        (KOREAN, "cp949", b""),
    ],
)
def test_finds_the_encoding_and_the_mark(text, encoding, bom):
    decoded = decode(bom + text.encode(encoding))
    assert (decoded.text, decoded.encoding, decoded.bom) == (text, encoding, bom)


def test_valid_utf8_is_never_misread():
    rng = random.Random(1)
    alphabet = "ab \n£±½©éàß’“—…\x1b\x85안녕日本Яж😀!#"
    for _ in range(1000):
        text = "".join(rng.choices(alphabet, k=rng.randint(1, 12)))
        assert decode(text.encode()).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("last", ["Meet at the café.", "I can’t go. She’s late."])
def test_the_only_accent_is_on_the_last_line(encoding, last):
    text = "Plain words fill this line.\n" * 5000 + last
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["koi8-r", "utf-16", "utf-16-be", "utf-8-sig", "utf-32"])
def test_a_given_encoding_is_used_and_round_trips(encoding):
    data = "Привет, мир".encode(encoding)
    decoded = decode(data, encoding)
    assert decoded.text == "Привет, мир"
    assert decoded.bom + decoded.text.encode(decoded.encoding) == data


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"hi", "klingon", "Unknown encoding"),
        (b"hi", "base64", "Unknown encoding"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", None, "Binary"),
        ("no mark".encode("utf-16-le"), None, "--encoding utf-16-le"),
    ],
)
def test_errors_name_the_cause(data, encoding, message):
    with pytest.raises(CorpusError, match=message):
        decode(data, encoding)
