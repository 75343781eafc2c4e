import os

import pytest

from lsp.client import Client


@pytest.mark.parametrize(
    ("message", "number", "code"),
    [
        (b"{not json", None, -32700),
        (b'"\xff"', None, -32700),
        ([], None, -32600),
        ({"id": "a", "method": "shutdown"}, "a", -32600),
        ({"jsonrpc": "2.0", "id": "b", "method": 7}, "b", -32600),
        ({"jsonrpc": "2.0", "id": "c", "method": "no/such"}, "c", -32601),
        ({"jsonrpc": "2.0", "id": "d", "method": "textDocument/hover", "params": {}}, "d", -32602),
    ],
)
def test_a_bad_message_gets_its_error(client, message, number, code):
    client.send(message)
    reply = client.reply()
    assert (reply["id"], reply["error"]["code"]) == (number, code)
    assert client.open("Thank y").items()


def test_stray_bytes_and_bad_notifications_are_passed_over(client):
    text = client.open("Thank y")
    client.write(b"noise\r\n\r\nmore noise")
    client.notify("textDocument/didChange", textDocument=3)
    client.notify("textDocument/didSave", textDocument={"uri": "file:///never-opened"})
    client.notify("$/unknown")
    assert text.items()
    assert "Foretype could not read the editor's textDocument/didChange." in client.messages


def test_a_place_past_the_end_is_the_end(client):
    text = client.open("Thank y")
    for line in (0, 9):
        place = {"textDocument": text.id, "position": {"line": line, "character": 99}}
        assert client.ask("textDocument/completion", **place)["items"] == text.items()


@pytest.mark.parametrize("nulls", [{}, {"range": None}, {"range": None, "rangeLength": None}])
def test_a_change_may_be_the_whole_text(client, nulls):
    text = client.open("Something else")
    text.text, text.cursor = "Thank y", 7
    text.send({"text": text.text, **nulls})
    assert text.labels()[0].startswith("you")


START = {"line": 0, "character": 0}


@pytest.mark.parametrize(
    "change",
    [
        {"text": None},
        {"range": {"start": START}, "text": "a"},
        {"range": {"start": START, "end": {"line": -1, "character": 0}}, "text": "a"},
        {"range": "all", "text": "a"},
        "a",
    ],
)
def test_an_unreadable_change_is_reported_and_stops_offers_until_the_text_is_known(client, change):
    name = f"{client.number}.txt"
    text = client.open("Thank y", name)
    text.send(change)
    assert text.items() == []
    assert name in client.messages[-1]
    text.send({"text": text.text})
    assert text.items()


def test_a_cancelled_request_is_answered_once(client):
    text = client.open("Thank y")
    client.request("textDocument/completion", textDocument=text.id, position=text.position(7))
    client.notify("$/cancelRequest", id=client.number)
    client.notify("$/cancelRequest", id=10**6)
    assert client.reply()["id"] == client.number
    assert text.items()


def test_requests_out_of_season_are_refused(start):
    client = start(initialize=False, wait=False)
    client.request("shutdown")
    assert client.reply()["error"]["code"] == -32002
    client.ask("initialize", capabilities={})
    client.ask("shutdown")
    client.request("shutdown")
    assert client.reply()["error"]["code"] == -32600


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_it_answers_and_leaves_while_the_model_is_built(tmp_path):
    os.mkfifo(endless := tmp_path / "corpus.txt")
    client = Client("-m", endless)
    assert client.open("Thank y").ask("completion") == {"isIncomplete": True, "items": []}
    assert client.close() == 0


def test_the_settings_name_the_model_and_a_bad_one_is_reported(home):
    home.mkdir()
    (home / "settings.toml").write_text('model = "missing.foretype"')
    client = Client()
    assert client.open("Thank y").items() == []
    assert client.close() == 0
    [message] = client.messages
    assert "missing.foretype" in message
