"""Guessed, declared and damaged encodings, and the way back to bytes."""

import random
import subprocess
import sys

import pytest

from foretype_corpora import decode
from foretype_corpora.formats import plain

RUSSIAN = "Привет, как дела? Завтра мы идём в театр."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Привет", "cp1251"),
        (RUSSIAN, "koi8-r"),
        ("今天天气很好，我们去公园散步。", "gb18030"),
        ("今天天氣很好，我們去公園散步。", "big5"),
        ("Jutro pójdę do sklepu i kupię świeży chleb.", "cp1250"),
        ("Zítra půjdu do obchodu a koupím čerstvý chléb.", "cp1250"),
        ("Αύριο θα πάμε στη θάλασσα με τους φίλους μας.", "cp1253"),
        ("Yarın sabah arkadaşımla çarşıya gideceğim.", "cp1254"),
        ("今日はいい天気ですね。", "shift_jis"),
        ("今日はいい天気ですね。", "euc_jp"),
        ("今日はいい天気ですね。", "iso2022_jp"),
        ("I’m in. It’s fine.", "cp1252"),
    ],
)
def test_a_guess_gives_the_right_letters_and_is_reported(save, paragraphs, text, encoding):
    notes = []
    path = save("a.txt", f"Hi\r\n\r\n{text}".encode(encoding))
    assert paragraphs(path, report=notes.append) == ["Hi", text]
    assert notes[0].doubts_encoding
    [note] = map(str, notes)
    assert note.startswith("a.txt: Read as ")
    assert "line 3 " in note


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_no_guess(save, paragraphs, encoding):
    assert paragraphs(save("a.txt", RUSSIAN.encode(encoding)), report=pytest.fail) == [RUSSIAN]


def test_utf8_needs_no_detector():
    code = "import sys, foretype_corpora as c; c.decode('é'.encode()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "foretype_corpora.decoding" in loaded
    assert "chardet" not in loaded


@pytest.mark.parametrize("part_bytes", [64, 2_000_000])
@pytest.mark.parametrize("line", ["Plain words.\n", "Schöne Grüße.\n"])
def test_a_damaged_byte_is_found_by_its_line(save, paragraphs, monkeypatch, part_bytes, line):
    monkeypatch.setattr(plain, "PART_BYTES", part_bytes)
    path = save("a.txt", line.encode() * 40 + b"one \xff byte\n")
    for encoding in (None, "utf-8"):
        notes = []
        read = paragraphs(path, encoding=encoding, report=notes.append)
        assert ["line 41 " in note.message.lower() for note in notes] == [True]
    assert "\n".join(read) == line * 40 + "one \ufffd byte"


@pytest.mark.parametrize(
    "text", [RUSSIAN, "Größe zählt für Mäuse.", "“It’s fine” — 😀", "今日は晴れ"]
)
@pytest.mark.parametrize("damage", [b"\xff", b"\xc3", b"\xe2\x80", b"\x92"])
def test_a_damaged_byte_leaves_the_rest_utf8(text, damage):
    data = damage + b" " + text.encode()
    decoded = decode(data)
    assert decoded.readable.lstrip("\ufffd") == f" {text}"
    assert decoded.damaged
    assert decoded.encode(decoded.text) == data


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("Windows-1252", "cp1252", "I’m in. It’s fine."),
        ("iso-8859-1", "cp1252", "“naïve”"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("gb2312", "gb18030", "喆😀"),
        ("x-sjis", "cp932", "①番"),
        ("iso-8859-2", "iso8859-2", "śmiać się"),
        ("us-ascii", "utf-8", "café"),
        ("klingon", "utf-8", "café"),
    ],
)
def test_a_declared_encoding_wins(save, paragraphs, label, codec, text):
    mail = f"Content-Type: text/plain; charset={label}\n\n{text}".encode(codec)
    page = f'<!-- <meta charset="koi8-r"> --><meta charset="{label}"><p>{text}'.encode(codec)
    assert paragraphs(save("a.eml", mail), report=pytest.fail) == [text]
    assert paragraphs(save("a.html", page), report=pytest.fail) == [text]


def test_a_mark_wins_over_a_label(save, paragraphs):
    page = '<meta charset="windows-1252"><p>café'.encode("utf-8-sig")
    assert paragraphs(save("a.html", page)) == ["café"]


@pytest.mark.parametrize(
    ("codec", "characters"),
    [
        ("utf-8", [b"\xff", b"\xc3\xa9", b"\xef\xbf\xbd", b"\xe9"]),
        ("cp1252", [b"\x81", b"\xe9"]),
        ("cp932", [b"\x81\xe0", b"\x82\xa0"]),
    ],
)
def test_unedited_bytes_come_back(codec, characters):
    dice = random.Random(1)
    for _ in range(500):
        units = dice.choices([*characters, b" ", b"\r\n"], k=12)
        decoded = decode(b"".join(units), codec)
        assert decoded.encode(decoded.text) == b"".join(units)
        text = list(decoded.text.replace("\r\n", "\n"))
        for at in sorted(dice.sample(range(13), 2), reverse=True):
            units.insert(at, b"X")
            text.insert(at, "X")
        assert decoded.encode("".join(text).replace("\n", "\r\n")) == b"".join(units)


@pytest.mark.parametrize(
    ("codec", "data", "added"),
    [
        ("iso2022_jp", b'\x1b$B$"\x1b(B one\n\x1b$B$"\x1b(B\n', b"X"),
        ("utf-16-le", b"a\0\x00\xd8b\0", b"X\0"),
    ],
)
def test_shift_states_and_half_a_pair_come_back(codec, data, added):
    decoded = decode(data, codec)
    assert decoded.encode(decoded.text) == data
    assert decoded.encode("X" + decoded.text) == added + data


def test_a_character_with_two_spellings_is_rewritten_only_by_an_edit():
    decoded = decode(b"\x87\x90", "cp932")
    assert decoded.encode("≒") == b"\x87\x90"
    assert decoded.encode("≒ 3").decode("cp932") == "≒ 3"


def test_a_look_alike_is_not_written():
    with pytest.raises(UnicodeEncodeError) as raised:
        decode(b"a", "shift_jis").encode("a ¥5")
    assert raised.value.object[raised.value.start] == "¥"
