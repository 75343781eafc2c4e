import io
import sys

import click
import pytest

import foretype
from foretype.paths import settings_file
from foretype_tui.cli import inputs
from tiny_network import write_network

NO_OPTIONS = {"neural": None, "network": None}


@pytest.fixture
def network(tmp_path):
    return str(write_network(tmp_path / "network", {" am": " ham", " ham": "!"}))


@pytest.fixture
def fetched(monkeypatch):
    """The default network is absent, and a download is only noted."""
    fetched = []
    download = foretype.Download("a/b", 271)
    monkeypatch.setattr(foretype, "neural_download", lambda *_, **__: download)
    monkeypatch.setattr(
        "foretype.neural.fetching.fetch_network", lambda source, _: fetched.append(source)
    )
    return fetched


def test_suggest_explain_and_eval_can_include_it(cli, network):
    options = "-m", "sam.txt", "--network", network, "--json"
    first = cli("suggest", "I am ", *options).json[0]
    assert (first["text"], first["neural"]) == ("ham", True)
    shares = {p["name"]: p["share"] for p in cli("explain", "I am ham", *options).json["parts"]}
    assert shares["neural"] > 0.9
    with_it, without = (
        cli("eval", "sam.txt", *options, *more).json["perplexity"] for more in ([], ["--no-neural"])
    )
    assert with_it > 1.2 * without


def test_compare_tries_the_winner_with_it(cli, network):
    options = "--dev", "sam.txt", "--test", "sam.txt", "--network", network, "--json"
    found = cli("compare", "sam.txt", *options).json
    assert found["neural"]["alone"] == pytest.approx(found["test"]["perplexity_known"])
    assert found["neural"]["with_neural"] > found["neural"]["alone"]


def test_nothing_is_downloaded_where_no_one_can_be_asked(cli, fetched):
    assert "foretype download a/b" in cli("suggest", "I ", "--neural").error
    assert not fetched


@pytest.mark.parametrize(("answer", "agreed"), [("y\n", True), ("n\n", False), ("\n", False)])
def test_a_download_needs_a_yes_to_its_size(fetched, monkeypatch, capsys, answer, agreed):
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    with click.Context(click.Command("app")):
        assert inputs.network_for_the_app(NO_OPTIONS | {"neural": True}) is agreed
    assert "271 MB" in capsys.readouterr().err
    assert fetched == [True] * agreed


def test_the_setting_turns_it_on_in_an_editor_only(network):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(f"neural = true\nnetwork = '{network}'\n")
    assert inputs.network_for_the_app(dict(NO_OPTIONS)) == network
    assert inputs.network_for_the_app(NO_OPTIONS | {"neural": False}) is False
    assert inputs.network_on_disk(dict(NO_OPTIONS)) is False
    settings_file().write_text("neural = true\nnetwork = 'nowhere'\n")
    assert inputs.network_for_the_app(dict(NO_OPTIONS)) is False
