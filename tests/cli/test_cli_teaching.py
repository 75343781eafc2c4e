import json
import math
import re
from pathlib import Path

import pytest

from foretype_tui.plot import Curve, plot


def test_table_prints_a_grid(cli, bigram):
    assert cli("table", "I am Sam", *bigram).out.splitlines() == [
        "\tI\tam\tSam",
        "I\t0\t2\t0",
        "am\t0\t0\t1",
        "Sam\t1\t0\t0",
    ]
    options = [*bigram, "--smoothing", "laplace", "--show", "reconstituted", "--json"]
    values = json.loads(cli("table", "I am", *options).out)["values"]
    assert values[0][1] == pytest.approx((2 + 1) * 3 / (3 + 12))


def test_a_wide_table_goes_on_below(cli, bigram):
    words = [f"word{number}" for number in range(30)]
    result = cli("table", *words, *bigram, terminal="out")
    assert max(map(len, result.out.splitlines())) <= 80
    assert all(word in result.out.split() and word in result.err for word in words)


def test_ngrams_lists_good_turing_counts(cli):
    """Of the words, six occur once, two twice and one three times."""
    Path("fish.txt").write_text("a b c d e f g g h h i i i\n")
    assert cli("ngrams", "fish.txt", "-n", 1, "--good-turing").out.splitlines() == [
        "1\t6\t0.66666667",
        "2\t2\t1.5",
        "3\t1\t",
    ]


def test_the_lambdas_that_compare_prints_make_the_same_model(cli):
    Path("dev.txt").write_text("the cat ran near a dog\nthe fox sat\n")
    options = ["--dev", "dev.txt", "--test", "dev.txt", "--methods", "jelinek-mercer"]
    out = cli("compare", "pets.txt", *options, "--orders", 3).out
    assert "100 / 2 / 2" in out
    [lambdas] = re.findall(r"--parameter (\S+)", out)
    model = ["-m", "pets.txt", "--smoothing", "jelinek-mercer", "--parameter", lambdas]
    again = json.loads(cli("eval", "dev.txt", *model, "--json").out)
    assert f"test perplexity\t{again['perplexity_known']:.2f}" in out


@pytest.mark.parametrize("text", ["I am " * 20_000, "x" * 100_000], ids=["words", "one word"])
def test_explain_prints_a_window_of_a_long_sentence(cli, bigram, text):
    result = cli("explain", *bigram, stdin=text.encode())
    assert result.status == 0
    assert len(result.out + result.err) < 6000


def drawn(*curves, width=40, height=12):
    return ["".join(text for text, _ in line) for line in plot(curves, width, height)]


def test_the_plot_has_a_log_scale():
    lines = drawn(
        Curve("up", "U", {1: 100, 2: 1000, 3: math.inf}, "chosen"),
        Curve("down", "D", {1: 100, 2: 10, 3: 1}, "training"),
        height=11,
    )
    marks = {
        (found[0], lines[-2][found.start()], line.partition("┤")[0].strip())
        for line in lines[:-3]
        for found in re.finditer("[UD*]", line)
    }
    assert marks >= {("U", "3", "∞"), ("*", "1", "100"), ("D", "2", "10"), ("D", "3", "1")}
    assert max(map(len, lines)) <= 40


def test_a_line_has_no_gaps():
    lines = drawn(Curve("one", "●", {1: 900, 2: 110, 3: 400}, "chosen"))[:-3]
    cells = {(y, x) for y, line in enumerate(lines) for x in range(4, len(line)) if line[x] != " "}
    touching = [len({(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)} & cells) for y, x in cells]
    assert sorted(touching)[:3] == [1, 1, 2]


@pytest.mark.parametrize("values", [(5, 5), (math.inf, math.inf), (1, 1e12), (201.1, 201.2)])
@pytest.mark.parametrize("size", [(8, 1), (70, 20)])
def test_the_plot_draws_any_figures_at_any_size(values, size):
    curve = Curve("one", "●", dict(enumerate(values, 1)), "other")
    assert "".join(drawn(curve, width=size[0], height=size[1])).count("●") == 3
