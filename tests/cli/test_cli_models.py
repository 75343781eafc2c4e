"""train, export, eval, compare, split, ngrams and corpora."""

import gzip
import math
import re
from pathlib import Path

import pytest

import foretype

MLE = ["--order", "2", "--smoothing", "mle", "--tokenizer", "whitespace"]


def test_train_saves_a_model_and_may_replace_one(cli):
    assert cli("train", "pets.txt", "-o", "model.bin").status == 0
    facts = cli("train", "sam.txt", "-o", "model.bin", "--json", *MLE).json
    assert (facts["tokens"], facts["vocabulary"]) == (17, 12)
    assert facts["bytes"] == Path("model.bin").stat().st_size
    assert foretype.load("model.bin").prob("am", ["I"]) == pytest.approx(2 / 3)


def test_train_reads_a_pipe_and_a_column(cli):
    table = b"left,right\none two three,four five six\nseven eight nine,ten nine eight\n"
    cli("train", "-", "--field", "right", "--min-count", 1, "-o", "m.foretype", stdin=table)
    vocabulary = foretype.load("m.foretype").vocabulary
    assert "five" in vocabulary
    assert "two" not in vocabulary


def test_train_prunes_tunes_and_limits_the_vocabulary(cli):
    def facts(*flags):
        return cli("train", "sam.txt", "-o", "m.foretype", "--json", *flags).json

    assert facts("--prune", 1)["sizes"][1] == 2  # "<s> I" and "I am"
    assert facts("--prune", "0,0,1")["sizes"][1:] == [15, 0]
    assert facts("--smoothing", "Add-One")["smoothing"] == "laplace"
    assert facts("--min-count", 2)["vocabulary"] == 5
    facts("--smoothing", "lidstone", "--parameter", 1, "--order", 1)
    assert foretype.load("m.foretype").prob("I") == pytest.approx((3 + 1) / (17 + 12))
    facts("--smoothing", "lidstone", "--tune", "sam.txt", "--order", 2)
    assert foretype.load("m.foretype").prob("am", ["I"]) == pytest.approx(2 / 3, rel=0.02)


@pytest.mark.parametrize(
    "arguments",
    [
        "train sam.txt -o sam.txt",
        "train sam.txt -o link.foretype",
        "train . -o sam.txt",
        "train -o sam.txt pets.txt",
        "train pets.txt --smoothing lidstone --tune sam.txt -o link.foretype",
        "export sam.txt -m pets.txt",
    ],
)
def test_a_text_is_never_overwritten(cli, arguments):
    Path("link.foretype").symlink_to("sam.txt")
    before = Path("sam.txt").read_bytes()
    assert "another" in cli(*arguments.split()).error
    assert Path("sam.txt").read_bytes() == before


@pytest.mark.parametrize(("path", "cause"), [("no/m.foretype", "no folder"), (".", "is a folder")])
def test_the_destination_is_checked_before_the_source(cli, path, cause):
    assert cause in cli("train", "missing.txt", "-o", path).error


def test_export_writes_arpa_that_scores_the_same(cli):
    options = ["-m", "sam.txt", "--tokenizer", "whitespace"]
    assert ["file", "sam.arpa.gz"] in cli("export", "sam.arpa.gz", *options).rows
    assert gzip.decompress(Path("sam.arpa.gz").read_bytes()).startswith(b"\\data\\")
    ours = cli("score", "Sam I do", "--json", *options).json["perplexity"]
    theirs = cli("score", "Sam I do", "--json", "-m", "sam.arpa.gz").json["perplexity"]
    assert theirs == pytest.approx(ours, rel=1e-5)
    assert "Stored weights" in cli("explain", "I am", "-m", "sam.arpa.gz").out


def test_train_writes_arpa_when_the_name_says_so(cli):
    assert "Saved sam.arpa" in cli("train", "sam.txt", "-o", "sam.arpa", terminal="out").out
    assert Path("sam.arpa").read_text().startswith("\\data\\")


def test_export_spares_a_model_file(cli):
    cli("train", "sam.txt", "-o", "sam.foretype")
    assert "not an ARPA file" in cli("export", "sam.foretype", "-m", "pets.txt").error


def test_eval_measures_and_notes_overlap(cli, bigram):
    result = cli("eval", "-", "--accuracy", "--json", *bigram, stdin=b"I am Sam\n")
    assert result.json["perplexity"] == pytest.approx(math.sqrt(3))
    assert (result.json["tokens"], result.json["unknown"], result.json["top1"]) == (4, 0, 1)
    assert "1 of 1 test sentence" in result.err
    fresh = cli("eval", "-", *bigram, stdin=b"Sam I am Sam\n")
    assert ["matched_2", "5"] in fresh.rows
    assert fresh.err == ""


def test_eval_names_the_first_zero(cli, bigram):
    result = cli("eval", "-", *bigram, stdin=b"I am Sam\nSam am I\n", terminal="out")
    assert re.search("perplexity +∞", result.out)
    assert "“Sam am”" in result.err


def test_eval_adapts(cli):
    Path("test.txt").write_text("ham and Sam do like eggs\n" * 30)
    arguments = ["eval", "test.txt", "-m", "sam.txt", "--json"]
    assert cli(*arguments, "--adapt").json["perplexity"] < cli(*arguments).json["perplexity"] / 2


def test_eval_counts_keystrokes_in_a_pipe(cli):
    flags = ["--keystrokes", "-k", 1, "--words", 20, "--json"]
    facts = cli("eval", "-", "-m", "sam.txt", *flags, stdin=Path("pets.txt").read_bytes()).json
    expected = foretype.keystrokes(foretype.load("sam.txt"), "pets.txt", k=1, words=20)
    assert (facts["keys"], facts["tokens"]) == (expected.keys, 600)


def test_compare_tabulates_plots_and_chooses_on_dev(cli):
    arguments = [
        "compare",
        "pets.txt",
        "--orders=1-2,4",
        "--methods=mle,laplace",
        "--split=60/20/20",
    ]
    result = cli(*arguments, "--json").json
    assert [(row["smoothing"], row["order"]) for row in result["rows"]] == [
        (name, order) for name in ("mle", "laplace") for order in (1, 2, 4)
    ]
    assert result["best"] == min(result["rows"], key=lambda row: row["dev_perplexity"])
    assert result["sentences"] == [60, 20, 20]
    assert cli(*arguments, "--striped").rows[0][:2] == ["order", "smoothing"]
    shown = cli(*arguments, terminal="out").out
    assert re.search(r"n +1 +2 +4", shown)
    assert "Best on dev: mle" in shown
    assert max(map(len, shown.splitlines())) <= 80


@pytest.mark.parametrize("flags", [[], ["--striped"]])
def test_split_shares_out_every_sentence(cli, flags):
    assert cli("split", "pets.txt", "-o", "parts", *flags).status == 0
    parts = [
        Path(f"parts/{name}.txt").read_text().splitlines() for name in ("train", "dev", "test")
    ]
    whole = Path("pets.txt").read_text().splitlines()
    joined = [line for part in parts for line in part]
    assert list(map(len, parts)) == [80, 10, 10]
    assert sorted(joined) == sorted(whole)
    assert (joined == whole) == (not flags)


def test_split_replaces_files_only_when_told_and_never_its_source(cli):
    arguments = ["split", "sam.txt", "-o", ".", "--split", "2/1", "--tokenizer", "characters"]
    assert cli(*arguments).rows == [["train.txt", "2", "16"], ["test.txt", "1", "32"]]
    assert Path("train.txt").read_text() == "I am Sam\nSam I am\n"
    assert "--force" in cli(*arguments).error
    assert cli(*arguments, "--force").status == 0
    assert "also an input" in cli("split", "train.txt", "-o", ".", "--force").error
    assert "also an input" in cli("split", ".", "-o", ".", "--force").error


def test_ngrams_lists_counts(cli):
    assert cli("ngrams", "sam.txt", "--context", "I").rows == [["2", "I am"], ["1", "I do"]]
    window = cli("ngrams", "sam.txt", "-n", 3, "--padded", "--in-order", "--limit", 2, "--json")
    assert [each["tokens"] for each in window.json["ngrams"]] == [
        ["<s>", "<s>", "I"],
        ["<s>", "I", "am"],
    ]
    assert "14 tokens; 10 types; 11 bigrams; 10 different of 100" in cli("ngrams", "sam.txt").err


def test_ngrams_fills_one_screen_but_a_whole_pipe(cli):
    arguments = ["ngrams", "pets.txt", "-n", 5]
    assert len(cli(*arguments).rows) == 60
    shown = cli(*arguments, terminal="out").out
    assert (shown.count(" near "), "--limit" in shown) == (20, True)


def test_corpora_lists_the_catalogue(cli):
    entries = {entry["name"]: entry for entry in cli("corpora", "--json").json}
    assert (entries["chitchat"]["licence"], entries["chitchat"]["present"]) == ("MIT", True)
    assert [row[0] for row in cli("corpora").rows] == list(entries)
    assert set(cli("corpora", terminal="out").out.split()) >= set(entries)
