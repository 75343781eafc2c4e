"""suggest, score, generate and explain."""

import math
import re
from pathlib import Path

import pytest

import foretype


def test_suggest_gives_the_textbook_probabilities(cli, bigram):
    found = cli("suggest", "I ", "--json", *bigram).json
    assert [(each["text"], each["start"], each["order"]) for each in found] == [
        ("am", 2, 2),
        ("do", 2, 2),
    ]
    assert [each["prob"] for each in found] == pytest.approx([2 / 3, 1 / 3])
    assert cli("suggest", "I ", "-k", 1, *bigram).rows == [["am", "0.66666667", "2"]]
    assert re.search(r"1 +am +█+ +66\.7%", cli("suggest", "I ", *bigram, terminal="out").out)


def test_text_comes_quoted_unquoted_or_piped(cli, bigram):
    expected = [["do", "0.33333333", "2"]]
    assert cli("suggest", "I", "d", *bigram).rows == expected
    assert cli("suggest", *bigram, stdin=b"I d\r\n").rows == expected
    assert "TEXT" in cli("suggest", *bigram, terminal="in").error


def test_the_default_model_comes_from_the_settings(cli, home):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text('model = "sam.txt"')
    assert cli("suggest", "green e").rows[0][0] == "eggs"


def test_weights_blend_models(cli):
    def chance(*models):
        return 2 ** cli("score", "the", "--json", *models).json["tokens"][0]["logprob"]

    light, heavy = (chance("-m", f"pets.txt:{w}", "-m", f"sam.txt:{1 - w}") for w in (0.25, 0.75))
    assert heavy - light == pytest.approx(chance("-m", "pets.txt") / 2, rel=0.05)


def test_score_gives_the_textbook_perplexity(cli, bigram):
    score = cli("score", "I am Sam", "--json", *bigram).json
    assert [token["token"] for token in score["tokens"]] == ["I", "am", "Sam", "</s>"]
    assert score["perplexity"] == pytest.approx(math.sqrt(3))
    assert cli("score", "I am Sam", *bigram).rows[-1] == ["perplexity", "1.7320508"]
    assert re.search(r"perplexity +1\.73", cli("score", "I am Sam", *bigram, terminal="out").out)


def test_a_zero_is_null_and_is_named(cli, bigram):
    result = cli("score", "I like Sam", "--json", *bigram)
    assert result.json["perplexity"] is result.json["tokens"][1]["logprob"] is None
    assert "“I like”" in result.err
    assert "∞" in cli("score", "I like Sam", *bigram, terminal="out").out


def test_an_empty_text_has_no_tokens(cli, bigram):
    assert cli("score", "--json", *bigram).json["tokens"] == []
    assert cli("score", "", *bigram, terminal="out").out.startswith("0 tokens")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_in_any_encoding(cli, encoding):
    Path("cafe.txt").write_text("the café is open\n", encoding="utf-8")
    rows = cli("score", "-m", "cafe.txt", stdin="the café is shut\r\n".encode(encoding)).rows
    assert [(row[0], row[3:]) for row in rows[1:4]] == [
        ("café", []),
        ("is", []),
        ("shut", ["unknown"]),
    ]


@pytest.mark.parametrize("text", [["- milk"], ["-5"], ["-so it goes"], ["---"], ["--", "-k"]])
def test_text_may_start_with_a_dash(cli, bigram, text):
    tokens = cli("score", "--json", *bigram, *text).json["tokens"]
    assert [token["token"] for token in tokens[:-1]] == text[-1].split()


def test_endless_input_is_refused(cli):
    assert "eval" in cli("score", stdin=b"y\n" * 10_000_001).error


def test_generate_repeats_with_the_seed_that_it_names(cli):
    first = cli("generate", "-n", 8, "-m", "pets.txt")
    seed = re.fullmatch(r"Repeat with --seed (\d+)\n", first.err)[1]
    assert len(first.rows) == 8
    assert cli("generate", "-n", 8, "-m", "pets.txt", "--seed", seed).out == first.out


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("--temperature 3 --smoothed", {"temperature": 3, "smoothed": True}),
        ("--top-k 2 --sentences 2", {"top_k": 2, "sentences": 2}),
        ("--top-p 0.4", {"top_p": 0.4}),
        ("--greedy", {"greedy": True}),
        ("--max-characters 25", {"max_characters": 25}),
        ("--repeats", {"distinct": False}),
        ("--order 1 --min-length 3 --max-length 4", {"min_length": 3, "max_length": 4}),
        ("--order 1 --original", {"original": True}),
        ("--include hid --avoid cat --avoid dog", {"include": ["hid"], "avoid": ["cat", "dog"]}),
    ],
)
def test_generate_passes_each_option_on(cli, flags, keywords):
    model = foretype.train("pets.txt", order=1 if "--order" in flags else 3)
    made = cli("generate", "the", "-m", "pets.txt", "-n", 9, "--seed", 0, "--json", *flags.split())
    expected = model.generate("the", 9, 0, **{"distinct": True, **keywords})
    assert [each["text"] for each in made.json] == [each.text for each in expected]
    assert list(made.json[0]) == ["text", "score", "recited", "seed"]


def test_explain_shows_the_arithmetic(cli, bigram):
    for terminal in ("", "out"):
        shown = cli("explain", "I am Sam", *bigram, terminal=terminal).out
        for piece in ("P(Sam | am) = 0.5", "<s> I [am Sam] </s>", "1 / 2 = 0.5", "0.1111", "1.73"):
            assert piece in shown
    why = cli("explain", "I am Sam", "--index", 1, "--json", *bigram).json
    assert (why["token"], why["steps"][0]["count"], why["prob"]) == ("am", 2, pytest.approx(2 / 3))


def test_explain_shows_the_parts_of_a_blend(cli):
    rows = cli("explain", "I am", "-m", "sam.txt:3", "-m", "pets.txt:1").rows
    weights = {row[0]: row[1] for row in rows if row[0] in ("sam.txt", "pets.txt")}
    assert weights == {"sam.txt": "0.7500", "pets.txt": "0.2500"}
