import gzip
import io
import os
import random
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from foretype_corpora import CorpusError, open_corpus
from foretype_corpora.formats import item as limits
from foretype_corpora.formats import plain

TEXT = "The café isn’t open, said Zoë.\nWe left at noon.\n\nIt rained.\n"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1"


def whole(source, **options):
    return "".join(open_corpus(source, **options).texts())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_way_a_file_was_saved_makes_no_difference(save, encoding, line_end):
    assert whole(save("a.txt", TEXT.replace("\n", line_end).encode(encoding))) == TEXT


def test_accents_are_composed_and_debris_goes(save):
    assert whole(save("a.txt", unicodedata.normalize("NFD", TEXT))) == TEXT
    assert whole(save("b.txt", "\x1b[1;32mGreen\x1b[0m words\0")) == "Green words"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_parts_end_at_line_ends_and_lose_nothing(save, monkeypatch, encoding, line_end):
    monkeypatch.setattr(plain, "PART_BYTES", 37)
    rng = random.Random(2)
    text = "".join("é안 word" * rng.randint(0, 9) + "\n" for _ in range(200))
    parts = list(open_corpus(save("a", text.replace("\n", line_end).encode(encoding))).texts())
    assert len(parts) > 50
    assert all(part.endswith("\n") for part in parts)
    assert list(filter(None, "".join(parts).split("\n"))) == list(filter(None, text.split("\n")))


def test_a_part_ends_at_a_blank_line_and_a_long_line_stays_whole(save, monkeypatch):
    monkeypatch.setattr(plain, "PART_BYTES", 20)
    line = "word " * 100
    assert list(open_corpus(save("a", line)).texts()) == [line]
    assert next(open_corpus(save("b", "One.\n\nTwo\nlines\nand more of it.")).texts()) == "One.\n\n"


def test_gutenberg_boilerplate_goes(save, paragraphs):
    book = (
        "The Project Gutenberg eBook of Rain\n\n*** START OF THE PROJECT GUTENBERG EBOOK RAIN ***\n"
        "It rained.\n\nEnd of Project Gutenberg's Rain\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK RAIN ***\nTerms of use.\n"
    )
    assert paragraphs(save("two.txt", book * 2)) == ["It rained."] * 2


def test_a_folder_is_read_in_order_and_says_what_it_passed_over(save, paragraphs, tmp_path):
    for name in ["b/c.txt", "a.MD", ".hidden", ".git/config", "a.txt~"]:
        save(f"notes/{name}", f"In {name}")
    save("notes/photo.png", PNG)
    save("notes/blob", PNG)
    save("notes/broken.gz", b"nothing")
    (tmp_path / "notes/loop").symlink_to(tmp_path / "notes")
    notes = []
    assert paragraphs(tmp_path / "notes", report=notes.append) == ["In a.MD", "In b/c.txt"]
    assert notes[0].message == "Passed over 3 hidden, 2 binary and 1 unreadable files"
    assert notes[1].message.startswith("broken.gz: The archive is damaged")
    assert [note.unread for note in notes] == [False, True]


@pytest.mark.parametrize(
    ("name", "content", "lost"),
    [
        ("photo.png", PNG, False),
        ("old.doc", b"\xd0\xcf\x11\xe0", False),
        ("blob.gz", gzip.compress(PNG), False),
        ("zeroed.jsonl", bytes(500), True),
        ("zeroed.txt.gz", gzip.compress(bytes(500)), True),
        ("cut.docx", b"PK", True),
        ("link.txt", None, True),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_lost_file_is_told_from_an_omission(save, paragraphs, name, content, lost):
    folder, notes = save("notes/a.txt", "Kept.").parent, []
    if content:
        save(f"notes/{name}", content)
    else:
        (folder / name).symlink_to(folder / "gone")
    assert paragraphs(folder, report=notes.append) == ["Kept."]
    assert any(note.unread for note in notes) == lost


def test_a_lost_file_is_a_warning_when_nothing_listens(save, paragraphs):
    save("notes/b.gz", b"nothing")
    with pytest.warns(UserWarning, match=r"b\.gz"):
        paragraphs(save("notes/a.txt", "Kept.").parent)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "a.txt holds no text"),
        ("a.txt", b" \n\n", "a.txt holds no text"),
        ("a.png", PNG, "a.png: Foretype can't read .png"),
        ("a.txt", PNG, "a.txt: Binary"),
        ("a.rtf", b"{\\rtf1 Hi}", "can't read .rtf"),
        ("letter", b"{\\rtf1 Hi}", "can't read RTF"),
        ("folder/a.png", PNG, "folder: No text, only 1 binary file"),
    ],
)
def test_a_source_without_text_is_an_error(save, tmp_path, name, content, message):
    save(name, content)
    with pytest.raises(CorpusError, match=message):
        whole(tmp_path / name.split("/")[0])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("shakespear", "Did you mean 'shakespeare'"),
        ("austen-emma", "Did you mean 'gutenberg/austen-emma'"),
        ("ntoes.txt", "Did you mean 'notes.txt'"),
        ("zzz/qqq", "foretype corpora"),
        ("", "blank"),
        ("word " * 100, "Can't open"),
    ],
)
def test_a_missing_source_gets_a_hint(save, tmp_path, monkeypatch, source, message):
    save("notes.txt", TEXT)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CorpusError, match=message):
        open_corpus(source)


def test_a_file_that_went_away_is_an_error(save):
    corpus = open_corpus(path := save("a.txt", TEXT))
    path.unlink()
    with pytest.raises(CorpusError, match=r"a\.txt: Can't read"):
        list(corpus.texts())


def test_a_file_wins_over_a_name_and_a_name_over_a_folder(save, tmp_path, monkeypatch):
    save("alice", "A file.")
    save("brown/a.txt", "A folder.")
    monkeypatch.chdir(tmp_path)
    assert whole("alice") == "A file."
    assert not open_corpus("brown").personal
    assert whole("./brown") == whole(Path("brown")) == "A folder."


@pytest.mark.parametrize("source", ["notes", "notes/a.txt"])
def test_the_stamp_follows_content_and_options(save, tmp_path, monkeypatch, source):
    save("notes/a.txt", "One.")
    monkeypatch.chdir(tmp_path)
    first = open_corpus(source)
    assert first == open_corpus(tmp_path / source)
    assert (first.size, first.personal) == (4, True)
    others = [open_corpus(source, encoding="cp1252"), open_corpus(source, field="text")]
    save("notes/a.txt", "One more.")
    others.append(open_corpus(source))
    assert len({corpus.stamp for corpus in [first, *others]}) == 4
    assert {corpus.key for corpus in others} == {first.key}


@pytest.mark.parametrize(
    ("data", "field"),
    [
        (b"It rained.", None),
        (gzip.compress(b"It rained."), None),
        (b"id,note\n1,It rained.\n", "note"),
        (b'{"note": "It rained."}\n', "note"),
    ],
)
def test_standard_input_can_be_read_twice(monkeypatch, data, field):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    corpus = open_corpus("-", field=field)
    assert corpus.stamp is None
    assert list(corpus.texts()) == list(corpus.texts()) == ["It rained."]


def test_a_pipe_with_a_path():
    reader, writer = os.pipe()
    os.write(writer, b"It rained.")
    os.close(writer)
    corpus = open_corpus(f"/dev/fd/{reader}")
    assert (corpus.stamp, list(corpus.texts())) == (None, ["It rained."])
    os.close(reader)


def test_a_file_past_the_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(CorpusError, match="Larger than the limit"):
        whole(save("a.txt", TEXT))


def test_opening_imports_nothing_heavy():
    script = (
        "import sys, foretype_corpora as c\n"
        "[c.open_corpus(name) for name in ('brown', 'chitchat', sys.executable)], c.catalogue()\n"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "foretype_corpora" in loaded
    assert not loaded & {"nltk", "numpy", "chardet", "markdown_it", "mammoth"}
