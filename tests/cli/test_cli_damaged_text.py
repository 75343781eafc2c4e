"""UTF-8 with a damaged byte is still read as UTF-8, and a note names the line."""

from pathlib import Path

import pytest

import foretype

DAMAGED = "Zoë likes the café.\n".encode() * 20 + b"It is \xff late.\n"


@pytest.fixture(autouse=True)
def damaged(folder):
    Path("notes").mkdir()
    Path("notes/a.txt").write_bytes(DAMAGED)


@pytest.mark.parametrize(
    "command",
    [
        "train notes/a.txt -o a.foretype",
        "learn notes -m sam.txt",
        "split notes/a.txt -o parts",
        "ngrams notes/a.txt",
        "eval notes/a.txt -m sam.txt",
        "compare notes/a.txt --orders 1 --methods laplace",
    ],
)
def test_each_command_names_the_line_and_the_advice(cli, command):
    told = cli(*command.split()).err
    assert "Line 21" in told
    assert "--encoding" in told


def test_python_warns_and_keeps_the_other_letters():
    with pytest.warns(UnicodeWarning, match="Line 21 .* --encoding"):
        assert "café" in foretype.train("notes/a.txt").vocabulary
    told = []
    model = foretype.train("notes/a.txt", encoding="utf-8", report=told.append)
    assert "café" in model.vocabulary
    assert any("Line 21" in progress.message for progress in told)


@pytest.mark.parametrize("source", ["notes/a.txt", "notes"])
def test_a_cached_model_repeats_the_note(cli, source):
    first, again = (cli("suggest", "the ca", "-m", source).err for _ in range(2))
    assert "Line 21" in first
    assert again == first
    assert cli("suggest", "the ca", "-m", source).rows[0][0] == "café"


def test_a_cached_model_counts_the_notes_that_it_leaves_out(cli):
    for number in range(9):
        Path(f"notes/{number}.txt").write_bytes(DAMAGED)
    first, again = (cli("suggest", "the ca", "-m", "notes").err for _ in range(2))
    assert (first.count("Line 21"), again.count("Line 21")) == (10, 3)
    assert "7 more notes" in again
