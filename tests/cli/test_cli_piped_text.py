from pathlib import Path

import pytest


@pytest.mark.parametrize("command", ["score", "suggest", "explain"])
@pytest.mark.parametrize("piped", [b'{"id":"a b","text":"I am"}\n', b"id,text\n1,I am\n"])
@pytest.mark.parametrize("model", ["sam.txt", "sam.csv"])
def test_a_field_of_standard_input(cli, command, piped, model):
    Path("sam.csv").write_text("id,text\n1,I am Sam\n2,Sam I am\n")
    options = ("-m", model, "--field", "text", "--json")
    assert cli(command, *options, stdin=piped).json == cli(command, "I am", *options).json


def test_a_field_may_be_meant_for_the_model_alone(cli):
    Path("sam.csv").write_text("id,text\n1,I am Sam\n2,Sam I am\n")
    options = ("-m", "sam.csv", "--field", "text")
    assert cli("score", *options, stdin=b"I am\n").rows == cli("score", "I am", *options).rows


def test_a_missing_field_is_named(cli):
    result = cli("score", "-m", "sam.txt", "--field", "body", stdin=b'{"text":"I am"}')
    assert "No column is named 'body'" in result.error


def test_a_guessed_encoding_is_named(cli):
    result = cli("score", "-m", "sam.txt", stdin="Привет".encode("cp1251"))
    assert result.rows[0][0].lower() == "привет"
    assert "standard input: Read as cp1251, a guess, because line 1 " in result.err
