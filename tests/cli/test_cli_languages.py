from pathlib import Path

import pytest


@pytest.fixture
def set_language(home):
    def write(value):
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_text(f"language = {value}\n")

    return write


def test_a_text_is_read_by_the_rules_of_the_named_language(cli):
    Path("tr.txt").write_text("IŞIK IŞIK\n", "utf-8")
    assert cli("ngrams", "tr.txt", "--context", "ışık", "--language", "tr").rows
    assert not cli("ngrams", "tr.txt", "--context", "ışık").rows
    assert cli("train", "tr.txt", "--language", "tr", "-o", "tr.foretype").status == 0
    for model in (["tr.foretype"], ["tr.txt", "--language", "tr"]):
        assert cli("suggest", "bir ış", "-m", *model).rows[0][0] == "IŞIK"


def test_the_setting_chooses_the_default_model_and_the_option_overrides_it(cli, set_language):
    pytest.importorskip("wordfreq")
    set_language('["vi"]')
    assert cli("suggest", "tôi khô").rows[0][0] == "không"
    assert "no spaces" in cli("suggest", "a", "--language", "zh").error


def test_the_setting_leaves_a_named_model_alone(cli, set_language):
    set_language('"zh"')
    assert cli("train", "sam.txt", "-o", "sam.foretype").status == 0
    assert cli("suggest", "green e", "-m", "sam.foretype").rows[0][0] == "eggs"


@pytest.mark.parametrize(
    "command", [["suggest", "a"], ["ngrams", "sam.txt"], ["compare", "pets.txt"]]
)
def test_an_unknown_language_is_refused(cli, command):
    assert "ISO 639" in cli(*command, "--language", "klingon").error
