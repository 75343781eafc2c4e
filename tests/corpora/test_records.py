import bz2
import csv
import gzip
import io
import json
import lzma
import random
import sys

import pytest
from pyarrow import parquet, table

from foretype_corpora import (
    BadRecordError,
    CorpusError,
    NotTextError,
    copy_rows,
    open_compressed,
    records,
)
from foretype_corpora.formats import item as limits
from foretype_corpora.formats import plain
from foretype_corpora.formats.reading import zstd
from foretype_corpora.records import open_records

WORDS = ["the", "café", "ਊ上", "is, or", '"open"', "a\u2028b", "to\x0cday"]


def texts(seed, *more):
    rng = random.Random(seed)
    return [f"It {' '.join(rng.choices([*WORDS, *more], k=5))} was." for _ in range(60)]


def read(source, **options):
    with open_records(source, **options) as opened:
        batches = list(opened.batches)
    pairs = [pair for batch in batches for pair in zip(batch.raw, batch.texts, strict=True)]
    return opened.header, pairs


def row(cells, delimiter, end):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerow(cells)
    return buffer.getvalue().removesuffix("\r\n") + end


@pytest.mark.parametrize("kind", ["txt", "csv", "tsv", "jsonl"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("codec", "mark"), [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-be", "\ufeff")]
)
def test_each_record_comes_with_its_own_bytes(save, monkeypatch, kind, end, codec, mark):
    monkeypatch.setattr(records, "BATCH_BYTES", 37)
    wanted = texts(kind) if kind == "txt" else texts(kind, 'and\n"so" on')
    header, separator = "", "," if kind == "csv" else "\t"
    if kind == "txt":
        stored = [text + end for text in wanted]
    elif kind == "jsonl":
        stored = [json.dumps({"id": "a", "Text": text}) + end for text in wanted]
    else:
        header = f"Survey{end}{end}" + row(["id", "text"], separator, end)
        stored = [row([number, text], separator, end) for number, text in enumerate(wanted)]
    stored[5], wanted[5] = end, ""
    stored[-1] = stored[-1].removesuffix(end)
    path = save(f"a.{kind}", (mark + header + "".join(stored)).encode(codec))
    raw = [record.encode(codec) for record in stored]
    assert read(path) == ((mark + header).encode(codec), list(zip(raw, wanted, strict=True)))


@pytest.mark.parametrize("size", range(30, 45))
def test_a_stray_carriage_return_does_not_cut_a_line(save, monkeypatch, size):
    monkeypatch.setattr(records, "BATCH_BYTES", size)
    stored = [*[b"It is.\n"] * 4, b"one\rtwo\rthree\n", b"twice\r\r\n", b"It is.\n", b"end\r"]
    _, pairs = read(save("a.txt", b"".join(stored)))
    assert [raw for raw, _ in pairs] == stored
    assert [text.split() for _, text in pairs] == [raw.decode().split() for raw in stored]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_a_pipe_may_be_compressed_and_records_may_lack_the_field(monkeypatch, pack):
    stored = [b'{"a": {"b": "It is here."}}\n', b'{"a": null}\n']
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(b"".join(stored)))))
    assert read("-") == (b"", [(stored[0], "It is here."), (stored[1], "")])


def test_only_the_start_is_read_for_the_first_batch(monkeypatch):
    pipe = io.BytesIO(b"id,text\n" + b"1,It is a line of some length.\n" * 200_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(pipe))
    with open_records("-", field="text") as opened:
        next(opened.batches)
        assert pipe.tell() < 3 * records.BATCH_BYTES


def test_a_damaged_byte_is_passed_on_and_reported(save):
    notes = []
    found = read(save("a.txt", b"ok\nb\xffd\n"), encoding="utf-8", report=notes.append)
    assert found == (b"", [(b"ok\n", "ok"), (b"b\xffd\n", "b\ufffdd")])
    assert notes[0].message.partition("a.txt: ")[2].startswith("Line 2")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "It is."}\n\n{"text"\n', "a.jsonl: The record on line 3"),
        ("a.json", '[\n{"text": "It is."}\n]', "a record a line"),
        ("a.docx", "PK", "not made of lines"),
        ("a.gz", gzip.compress(b"words " * 999)[:-9], "cut short"),
        pytest.param("a.txt", "a" * 9000, "runs past the limit", id="long"),
    ],
)
def test_errors_name_the_cause(save, monkeypatch, name, content, message):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 8000)
    monkeypatch.setattr(records, "BATCH_BYTES", 1100)
    with pytest.raises(CorpusError, match=message):
        read(save(name, content))


@pytest.mark.parametrize("indent", [None, 1])
def test_json_values_may_span_the_parts_of_a_file(save, paragraphs, monkeypatch, indent):
    monkeypatch.setattr(plain, "PART_BYTES", 50)
    stored = "\n".join(json.dumps({"text": text}, indent=indent) for text in texts(1))
    assert paragraphs(save("a.jsonl", stored)) == texts(1)
    with pytest.raises(CorpusError, match=f"line {stored.count(chr(10)) + 2} is not"):
        paragraphs(save("a.jsonl", stored + '\n{"text":\n'))


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_what_is_written_compressed_is_read_again(tmp_path, paragraphs, ending):
    path = tmp_path / f"a.jsonl.{ending}"
    for number in (1, 2):  # shards are often joined with `cat`
        with path.open("ab") as file, open_compressed(file, path.name, "wb") as packed:
            packed.write(b'{"text": "It is %d."}\n' % number)
    assert paragraphs(path) == [text for _, text in read(path)[1]] == ["It is 1.", "It is 2."]
    path.write_bytes(path.read_bytes()[:-6])
    for reader in (paragraphs, read):
        with pytest.raises(CorpusError, match="cut short"):
            reader(path)


def test_zstandard_may_have_a_long_window(save, paragraphs):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    assert paragraphs(save("dump", packer.compress(b"It is long.") + packer.flush())) == [
        "It is long."
    ]


@pytest.fixture
def shard(tmp_path):
    columns = {"id": [1, 2, 3], "lang": ["en"] * 3, "text": ["It is one.", None, "It is three."]}
    parquet.write_table(table(columns), path := tmp_path / "a.parquet", row_group_size=2)
    return path


def test_parquet_is_read_from_a_file_or_a_pipe(shard, paragraphs, monkeypatch):
    assert paragraphs(shard) == ["It is one.", "It is three."]
    assert paragraphs(shard, field="lang") == ["en"] * 3
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(shard.read_bytes())))
    for source in (shard, "-"):
        _, pairs = read(source)
        assert [text for _, text in pairs] == ["It is one.", "", "It is three."]
        assert json.loads(pairs[1][0]) == {"id": 2, "lang": "en", "text": None}


def test_parquet_rows_are_copied_with_a_new_column(shard):
    copy_rows(shard, out := io.BytesIO(), [False, True, True], ("ppl", [0.5, 1.5, 2.5]))
    copied = parquet.read_table(out).drop_columns("lang").to_pydict()
    assert copied == {"id": [2, 3], "text": [None, "It is three."], "ppl": [1.5, 2.5]}


def test_parquet_names_its_damage_or_its_extra(shard, paragraphs, monkeypatch):
    shard.write_bytes(shard.read_bytes()[:-20])
    with pytest.raises(CorpusError, match="damaged"):
        paragraphs(shard)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "foretype_corpora.formats.parquet")
    with pytest.raises(CorpusError, match=r'pip install ".\[tables\]"'):
        read(shard)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "It is one."}\n{"text"\n{"text": "It is three."}\n'),
        ("a.csv", 'id,text\n1,It is one.\n2,"It" is two.\n3,It is three.\n'),
        ("a.csv", "id,text\n1,It is one.\n2,It is, two.\n3,It is three.\n"),
    ],
)
def test_a_bad_record_ends_the_reading_or_is_skipped(save, name, content):
    path = save(name, content)
    with open_records(path) as opened:
        assert next(opened.batches).texts == ["It is one."]
        with pytest.raises(BadRecordError):
            next(opened.batches)
    header, pairs = read(path, skip_bad=True)
    assert [text for _, text in pairs] == ["It is one.", "", "It is three."]
    assert header + b"".join(raw for raw, _ in pairs) == content.encode()


@pytest.mark.parametrize(("name", "omitted"), [("a.md", True), ("blob", True), ("a.jsonl", False)])
def test_a_file_of_another_kind_is_told_from_a_damaged_shard(save, name, omitted):
    with pytest.raises(CorpusError) as raised:
        read(save(name, bytes(100)))
    assert isinstance(raised.value, NotTextError) == omitted
