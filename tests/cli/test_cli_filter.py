import csv
import gzip
import io
import json
import random
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

import foretype
from foretype_corpora import open_compressed
from foretype_corpora import records as lines

GOOD, FAIR = "the cat sat near a", "near the dog the fox ran"
NONSENSE = "xqzt vbnm kjhg pqpq wrtz"


@pytest.fixture
def kept(cli):
    """What `filter` writes, as bytes."""

    def call(*arguments, stdin=b""):
        result = cli("filter", *arguments, "-m", "pets.txt", stdin=stdin, encoding="latin-1")
        assert result.status == 0, result.err
        return result.out.encode("latin-1")

    return call


@pytest.fixture
def shuffled(monkeypatch):
    """Lines of known words, with many ties, that are read in many batches."""
    monkeypatch.setattr(lines, "BATCH_BYTES", 300)
    rng, words = random.Random(1), Path("pets.txt").read_text().split()
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(400)]
    Path("many.txt").write_text("".join(f"{text}\n" for text in texts))
    return texts


def best_of(texts, count, key):
    places = sorted(range(len(texts)), key=lambda place: key(texts[place]))[:count]
    return [texts[place] for place in sorted(places)]


def test_each_line_gets_its_score(cli):
    texts = [GOOD, "", NONSENSE]
    Path("three.txt").write_text("\n".join(texts))
    arguments = "eval", "three.txt", "--each", "-m", "pets.txt"
    found = [json.loads(line) for line in cli(*arguments, "--json").out.splitlines()]
    scores = list(map(foretype.load("pets.txt").score, texts))
    assert [each["perplexity"] for each in found] == pytest.approx([s.perplexity for s in scores])
    assert [(each["tokens"], each["unknown"]) for each in found] == [(6, 0), (0, 0), (6, 5)]
    rows = cli(*arguments).rows
    assert float(rows[0][0]) == pytest.approx(scores[0].logprob)
    assert rows[1] == ["0", "0", "0", ""]
    assert NONSENSE in cli(*arguments, terminal="out").out.splitlines()[3]


def test_a_zero_is_null_in_json(cli, bigram):
    found = cli("eval", "-", "--each", "--json", *bigram, stdin=b"ham Sam\n").json
    assert found == {"logprob": None, "tokens": 3, "unknown": 0, "perplexity": None}


@pytest.mark.parametrize(("share", "count"), [("20%", 80), ("0.505", 202), ("0%", 0), ("1", 400)])
def test_keep_takes_the_best_in_order(kept, shuffled, share, count):
    model = foretype.load("pets.txt")
    expected = best_of(shuffled, count, lambda text: round(model.score(text).perplexity, 9))
    assert kept("many.txt", "--keep", share).decode().splitlines() == expected
    piped = kept("-", "--keep", share, stdin=Path("many.txt").read_bytes())
    assert piped.decode().splitlines() == expected


def test_max_perplexity_is_that_of_score(kept, shuffled):
    texts = [*shuffled, *(f"{text} {GOOD} zebra" for text in shuffled)]
    model = foretype.load("pets.txt")
    expected = [text for text in texts if model.score(text).perplexity <= 18]
    assert 20 < sum("zebra" in text for text in expected) < 390
    found = kept("-", "--max-perplexity", "18", stdin="\n".join([*texts, ""]).encode())
    assert found.decode().splitlines() == expected


def test_against_ranks_by_the_difference_of_cross_entropies(kept, shuffled):
    model, general = foretype.load("pets.txt"), foretype.load("many.txt")

    def difference(text):
        return round(model.score(text).entropy - general.score(text).entropy, 9)

    found = kept("many.txt", "--keep", "25%", "--against", "many.txt")
    assert found.decode().splitlines() == best_of(shuffled, 100, difference)


@pytest.mark.parametrize("against", [[], ["--against", "general.foretype"]])
@pytest.mark.parametrize("general", [{}, {"smoothing": "mle"}, {"vocab_size": 3}])
@pytest.mark.parametrize("smoothing", ["kneser-ney", "laplace", "katz", "mixture"])
def test_unknown_words_never_rank_as_good(cli, smoothing, general, against):
    rare = [f"w{n} x{n} y{n} z{n}" for n in range(300)]
    model = foretype.train([*rare, Path("pets.txt").read_text()], 3, smoothing, min_count=2)
    assert model.score(NONSENSE).perplexity < model.score(FAIR).perplexity
    model.save("trap.foretype")
    foretype.train([*rare, FAIR, GOOD], **general).save("general.foretype")
    text = f"{NONSENSE}\n{FAIR}\nxqzt, vbnm, kjhg.\n{GOOD}\nw1 x1 y1 z1\n"
    result = cli(
        "filter", "-", "--keep", "40%", "-m", "trap.foretype", *against, stdin=text.encode()
    )
    assert result.out == f"{FAIR}\n{GOOD}\n"


@pytest.mark.parametrize("nonsense", ["(xq) (zt) (vb).", "the (xq), the (zt)."])
def test_punctuation_does_not_hide_unknown_words(cli, nonsense):
    rare = [f"the (w{n}) (x{n}), the (y{n})." for n in range(300)]
    model = foretype.train([*rare, Path("pets.txt").read_text()], min_count=2)
    model.save("trap.foretype")
    text = f"{nonsense}\n{FAIR}\n".encode()
    result = cli("filter", "-", "--keep", "50%", "-m", "trap.foretype", stdin=text)
    assert result.out == f"{FAIR}\n"


FILES = {
    "a.txt": (b"\xef\xbb\xbf", b"%s  \r\n"),
    "a.jsonl": (b"", b'{ "id":1.50,"text" : "%s", "x":"\\u00e9\xc3\xa9"}\n'),
    "a.csv": (b"id,text\r\n", b'"1\r\n2","%s"\r\n'),
    "latin.csv": (b"name,text\n", b"Ren\xe9e,%s\n"),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("rule", [["--keep", "67%"], ["--max-perplexity", "20"]])
def test_records_pass_byte_for_byte(kept, name, rule):
    header, pattern = FILES[name]
    good, bad = pattern % GOOD.encode(), pattern % NONSENSE.encode()
    data, expected = header + good + bad + good.rstrip(), header + good + good.rstrip()
    field = [] if name == "a.txt" else ["--field", "text"]
    Path(name).write_bytes(data)
    Path(f"{name}.gz").write_bytes(gzip.compress(data))
    assert kept(name, *rule, *field) == kept(f"{name}.gz", *rule, *field) == expected
    assert kept("-", *rule, *field, stdin=data) == expected


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_several_tables_share_one_header(kept, cli, codec):
    Path("parts").mkdir()
    Path("parts/0.csv").write_bytes("id,text".encode(codec))
    Path("parts/9.csv").touch()
    for number in (1, 2):
        Path(f"parts/{number}.csv").write_bytes(f"id,text\n{number},{GOOD}".encode(codec))
    assert kept("parts", "--keep", "100%").decode(codec) == f"id,text\n1,{GOOD}\n2,{GOOD}"
    Path("parts/3.csv").write_bytes(f"text,id\n{GOOD},3".encode(codec))
    assert "another header" in cli("filter", "parts", "--keep", "50%", "-m", "pets.txt").error


@pytest.mark.parametrize("codec", ["utf-16-le", "UTF-16BE", "utf_32_le"])
def test_files_are_joined_in_their_encoding_however_it_is_spelled(kept, codec):
    for name in ("a.txt", "b.txt"):
        Path(name).write_bytes(GOOD.encode(codec))
    Path("pets.txt").write_text(Path("pets.txt").read_text(), codec)
    joined = kept("a.txt", "b.txt", "--keep", "100%", "--encoding", codec)
    assert joined.decode(codec) == f"{GOOD}\n{GOOD}"


def test_blank_lines_take_no_part_of_the_share(kept):
    data = f"\n{GOOD}\n\n\n{FAIR}\n\n".encode()
    assert kept("-", "--keep", "50%", stdin=data) == f"{GOOD}\n".encode()
    assert kept("-", "--keep", "100%", stdin=data) == data
    assert kept("-", "--keep", "50%") == b""


def test_a_terminal_is_sent_no_escape_sequence(cli):
    data = b"the cat\x1b]0;title\x07\n"
    result = cli("filter", "-", "--keep", "1", "-m", "pets.txt", stdin=data, terminal="out")
    assert result.out == "the cat␛]0;title␇\n"


def test_the_output_is_refused_as_a_source(process):
    with Path("sam.txt").open("ab") as same:
        running = process("filter", "sam.txt", "--keep", "100%", "-m", "pets.txt", stdout=same)
        assert b"also the output" in running.communicate()[1]


@pytest.mark.parametrize(
    "arguments",
    [[], ["--keep", "20"], ["--keep", "x%"], ["--keep", "nan"], ["--max-perplexity", "nan"]],
)
def test_a_rule_that_makes_no_sense_is_refused(cli, arguments):
    assert "--" in cli("filter", "sam.txt", *arguments).error


def test_export_fits_and_saves_a_blend(cli):
    Path("dev.txt").write_text(f"{GOOD}\n" * 3 + "I do not like green eggs\n")
    models = "-m", "pets.txt", "-m", "sam.txt:9"
    saved = cli("export", "both.foretype", *models, "--tune", "dev.txt", "--json").json
    assert saved["weights"] == foretype.load("both.foretype").weights
    assert saved["weights"] == pytest.approx([0.72, 0.28], abs=0.05)
    assert cli("export", "fixed.foretype", *models, "--json").json["weights"] == pytest.approx(
        [0.1, 0.9]
    )
    assert ".foretype" in cli("export", "both.arpa", *models).error
    assert "two" in cli("export", "one.foretype", "-m", "sam.txt", "--tune", "dev.txt").error
    assert "input" in cli("export", "both.foretype", "-m", "both.foretype:2", *models).error


def test_a_folder_gives_the_files_that_training_reads(cli, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    for name in "a.txt", "a.txt~", "picture.png":
        (folder / name).write_text(f"{GOOD}\n")
    result = cli("filter", str(folder), "--keep", "100%", "-m", "pets.txt")
    assert result.out == f"{GOOD}\n"
    assert "Passed over 2 of 3 files" in result.err


def record(text, **others):
    return (json.dumps({"text": text, **others}) + "\n").encode()


@pytest.mark.parametrize("against", [[], ["--against", "pets.txt"]])
def test_text_without_words_never_ranks_as_good(cli, against):
    wordless = [".", "* * *", "?", "1 2 3", "<s> . </s>", "§ 🎉"]
    foretype.train([*wordless * 50, GOOD]).save("marks.foretype")
    text = "\n".join([*wordless[:3], FAIR, GOOD, *wordless[3:], ""]).encode()
    for rule in (["--keep", "25%"], ["--max-perplexity", "1e30"], ["--min-perplexity", "0"]):
        result = cli("filter", "-", *rule, "-m", "marks.foretype", *against, stdin=text)
        assert result.out == f"{FAIR}\n{GOOD}\n"


def test_a_model_of_numbers_ranks_numbers():
    model = foretype.train([[1, 2, 3]] * 5, 2)
    assert foretype.filter_perplexity(model, ["3 2 1", "1 2 3"]).argmin() == 1


def test_the_limits_come_before_the_share(kept, shuffled):
    ranks = foretype.filter_perplexity(foretype.load("pets.txt"), shuffled)
    ranks = dict(zip(shuffled, ranks, strict=True))
    within = [text for text in shuffled if 20 <= ranks[text] <= 60]
    assert 50 < len(within) < 350
    limits = "many.txt", "--min-perplexity", "20", "--max-perplexity", "60"
    assert kept(*limits).decode().splitlines() == within
    best = best_of(within, (len(within) + 1) // 2, ranks.get)
    assert kept(*limits, "--keep", "50%").decode().splitlines() == best


def test_a_bad_record_stops_the_run_after_what_came_before_it(cli, kept):
    before, bad = record(GOOD, padding="x" * 5000) * 500, b'{"text": "cut sho\n'
    Path("a.jsonl").write_bytes(before + bad + record(FAIR))
    result = cli("filter", "a.jsonl", "--keep", "100%", "-m", "pets.txt")
    assert (result.status, result.out.encode()) == (1, before)
    assert "line 501" in result.err
    assert "--skip-bad" in result.err
    assert kept("a.jsonl", "--keep", "1", "--skip-bad", "--rejects", "r") == before + record(FAIR)
    assert Path("r").read_bytes() == bad


@pytest.mark.parametrize("name", FILES)
def test_rejects_get_the_other_records(kept, name):
    header, pattern = FILES[name]
    good, bad = pattern % GOOD.encode(), pattern % NONSENSE.encode()
    Path(name).write_bytes(header + bad + good + bad)
    assert kept(name, "--keep", "33%", "--rejects", "rest.gz") == header + good
    assert gzip.decompress(Path("rest.gz").read_bytes()) == header + bad + bad


def test_annotate_adds_each_perplexity(kept, cli):
    good, fair = (foretype.load("pets.txt").score(text).perplexity for text in (GOOD, FAIR))
    data = record(GOOD, ppl=1.5) + record(FAIR, note="é", inner={"ppl": 2}) + b"{}\n"
    found = list(map(json.loads, kept("-", "--annotate", "ppl", stdin=data).splitlines()))
    assert [each.pop("ppl") for each in found] == pytest.approx([good, fair, None])
    assert found == [{"text": GOOD}, {"text": FAIR, "note": "é", "inner": {"ppl": 2}}, {}]
    assert (
        "another name"
        in cli("filter", "-", "--annotate", "text", "-m", "pets.txt", stdin=data).error
    )
    text, figure = kept("-", "--annotate", "ppl", stdin=GOOD.encode()).decode().split("\t")
    assert (text, float(figure)) == (GOOD, pytest.approx(good))
    for codec in ("utf-8-sig", "utf-16", "latin-1"):
        Path("a.csv").write_bytes(f'text;by\r\n{GOOD};"René\nM"\r\n{FAIR}\r\n'.encode(codec))
        table = io.StringIO(kept("a.csv", "--annotate", "ppl").decode(codec))
        rows = [(row["by"], float(row["ppl"])) for row in csv.DictReader(table, delimiter=";")]
        assert rows == [("René\nM", pytest.approx(good)), ("", pytest.approx(fair))]


@pytest.fixture
def crawl():
    Path("crawl/more").mkdir(parents=True)
    with Path("crawl/a.jsonl.zst").open("wb") as file, open_compressed(file, "a.zst", "wb") as zst:
        zst.write(record(GOOD) + record(NONSENSE))
    Path("crawl/more/b.jsonl").write_bytes(record(NONSENSE))
    parquet.write_table(pa.table({"id": [1, 2], "text": [None, FAIR]}), "crawl/c.parquet")
    for name in ("README.md", "logo.png"):
        Path("crawl", name).write_text("not a shard")


@pytest.mark.parametrize("rule", [["--keep", "50%"], ["--max-perplexity", "1000"]])
def test_a_folder_gets_a_file_for_each_shard(kept, cli, crawl, rule):
    assert kept("crawl", *rule, "-o", "out") == b""
    with Path("out/a.jsonl.zst").open("rb") as file:
        assert open_compressed(file, "a.zst", "rb").read() == record(GOOD)
    assert Path("out/more/b.jsonl").read_bytes() == b""
    assert parquet.read_table("out/c.parquet").to_pylist() == [{"id": 2, "text": FAIR}]
    assert "--force" in cli("filter", "crawl", *rule, "-o", "out").err
    kept("crawl", *rule, "-o", "out", "--force", "--annotate", "ppl")
    assert parquet.read_table("out/c.parquet").column_names == ["id", "text", "ppl"]


@pytest.mark.parametrize(
    "arguments",
    [
        "crawl -o crawl",
        "crawl -o crawl/out",
        "sam.txt -o .",
        "sam.txt --rejects sam.txt",
        "sam.txt --rejects pets.txt",
        "sam.txt ./sam.txt -o out",
        "- -o out",
    ],
)
def test_no_output_replaces_an_input_or_another_output(cli, crawl, arguments):
    result = cli("filter", *arguments.split(), "--keep", "1", "--force", "-m", "pets.txt")
    assert result.status == 2


DAMAGED = {
    "0.jsonl.gz": gzip.compress(record(GOOD) * 100)[:-20],
    "0.jsonl.zst": b"\x28\xb5\x2f\xfd damaged",
    "0.parquet": b"PAR1 cut short",
    "0.jsonl.lz4": b"\x04\x22\x4d\x18" + bytes(range(256)) * 20,
    "0.arrow": b"ARROW1\0\0" + bytes(range(256)) * 20,
    "0.pdf": b"%PDF-1.4",
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_shard_that_cannot_be_read_fails_the_run_but_not_the_others(cli, name):
    Path("crawl").mkdir()
    Path("crawl", name).write_bytes(DAMAGED[name])
    arguments = "filter", "crawl", "--keep", "1", "-m", "pets.txt"
    assert cli(*arguments).status == 1
    Path("crawl/1.jsonl").write_bytes(record(FAIR))
    result = cli(*arguments)
    assert (result.status, result.out.encode()) == (1, record(FAIR))
    assert name in result.err


@pytest.mark.parametrize(
    "line",
    [
        "train notes -o m.foretype",
        "eval notes -m pets.txt",
        "eval notes --each -m pets.txt",
        "ngrams notes",
        "split notes -o parts --force",
        "learn notes -m pets.txt",
        "suggest the -m notes",
    ],
)
def test_every_job_fails_for_a_lost_file_and_none_for_a_picture(cli, line):
    Path("notes").mkdir()
    Path("notes/a.txt").write_text(Path("pets.txt").read_text())
    Path("notes/b.png").write_bytes(b"\x89PNG")
    assert cli(*line.split()).status == 0
    Path("notes/c.txt.gz").write_bytes(DAMAGED["0.jsonl.gz"])
    for _ in range(2):  # the second run may find a cached model
        result = cli(*line.split())
        assert (result.status, "c.txt.gz" in result.err) == (1, True)


@pytest.mark.parametrize(("text", "share"), [(GOOD, "0%"), ("the Katze sitzt near dort", "60")])
def test_the_summary_warns_of_a_text_that_the_model_cannot_know(cli, text, share):
    notes = cli("filter", "-", "--keep", "1", "-m", "pets.txt", stdin=text.encode()).err
    assert f"Unknown words: {share}" in notes
    assert ("Warning" in notes) == (text != GOOD)


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "lz4", "zstd"])
def test_parquet_keeps_its_compression(kept, codec):
    parquet.write_table(pa.table({"text": [GOOD, NONSENSE]}), "a.parquet", compression=codec)
    kept("a.parquet", "--keep", "50%", "-o", "out")
    before, after = (parquet.read_metadata(f"{at}/a.parquet").row_group(0) for at in (".", "out"))
    assert (after.num_rows, after.column(0).compression) == (1, before.column(0).compression)


@pytest.mark.parametrize("column", ["text", "id"])
def test_annotating_parquet_replaces_only_figures(cli, kept, column):
    parquet.write_table(pa.table({"id": [7], "text": [GOOD], "ppl": [0.5]}), "a.parquet")
    refused = cli("filter", "a.parquet", "--annotate", column, "-o", "no", "-m", "pets.txt")
    assert "another name" in refused.error
    kept("a.parquet", "--annotate", "ppl", "-o", "out")
    assert parquet.read_table("out/a.parquet")["ppl"][0].as_py() > 1


def test_a_damaged_byte_changes_no_later_record(kept, monkeypatch):
    monkeypatch.setattr(lines, "BATCH_BYTES", 300)
    last = '{"text": "the “cat” sat — near a dog"}\n'.encode()
    Path("clean.jsonl").write_bytes(last)
    Path("a.jsonl").write_bytes(b'{"text": "the \xe9 cat"}\n' + record(GOOD) * 30 + last)
    assert kept("a.jsonl", "--annotate", "p").endswith(kept("clean.jsonl", "--annotate", "p"))


def test_shards_of_one_name_are_told_apart(cli):
    for day, data in (("mon", record(GOOD)), ("tue", record(GOOD) + b"{oops\n")):
        Path("days", day).mkdir(parents=True)
        Path("days", day, "0.jsonl").write_bytes(data)
    assert "days/tue/0.jsonl: " in cli("filter", "days", "--keep", "50%", "-m", "pets.txt").error


@pytest.mark.parametrize("stray", [b"[1]\n", b"null\n", b"5\n"])
def test_annotate_passes_over_a_stray_value(kept, stray):
    data = record(GOOD) * 2 + stray + record(FAIR)
    found = kept("-", "--annotate", "p", "--keep", "75%", stdin=data)
    assert len(found.splitlines()) == 2


def test_annotate_never_replaces_an_id(cli):
    refused = cli("filter", "-", "--annotate", "id", "-m", "pets.txt", stdin=record(GOOD, id=7))
    assert "another name" in refused.error


def test_filter_perplexity_takes_a_field_but_no_path():
    model, table = foretype.load("pets.txt"), {"a": [GOOD, NONSENSE], "b": [NONSENSE, GOOD]}
    assert foretype.filter_perplexity(model, table, field="b").argmin() == 1
    for first, second in (("pets.txt", None), (model, "pets.txt")):
        with pytest.raises(foretype.Error, match="Expected a model"):
            foretype.filter_perplexity(first, [GOOD], second)
