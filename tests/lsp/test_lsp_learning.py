import signal
import sqlite3

import pytest

import foretype
from lsp.client import Text


def test_typed_and_accepted_text_is_learned_once_on_save(start, learned):
    client = start()
    text = client.open("The big cat smiled. ")
    text.type("We recieve")
    text.accept(next(item for item in text.items() if item["label"] == "receive"))
    text.type(" your mes")
    text.accept(next(item for item in text.items() if item["label"] == "message"))
    text.type(". ")
    text.paste("Fix the parser. ")
    text.type("I will")
    text.items()
    assert learned() == {}
    text.save()
    text.save()
    unsaved = client.open("", "other.txt")
    unsaved.type("The cook smiled. ")
    assert client.close() == 0
    pairs = {gram: count for gram, count in learned().items() if gram.count(" ") == 1}
    words = ["<s> we", "we receive", "receive your", "your message", "message .", ". </s>"]
    assert pairs == dict.fromkeys(words, 1)


def test_a_commit_is_learned_though_the_editor_leaves_at_once(start, learned):
    client = start(wait=False)
    text = client.open("\n# Please enter the message\n", "COMMIT_EDITMSG", "gitcommit")
    text.cursor = 0
    text.type("Fix the parser")
    text.save()
    client.process.communicate()
    assert "fix the parser" in learned()


def test_code_is_never_learned(start, learned):
    client = start()
    for text in (client.open("", "a.py", "python"), client.open("```\n", "a.md", "markdown")):
        text.type("The cook smiled.\n")
        text.save()
    client.close()
    assert learned() == {}


def test_a_file_that_a_tool_has_decrypted_is_left_alone(start, learned, tmp_path):
    client, offers = start(), []
    for mode in (0o644, 0o600):
        (path := tmp_path / f"tmp{mode}").touch()
        path.chmod(mode)
        text = Text(client, path.as_uri(), "text", "")
        text.type("The cook smiled. Thank y")
        text.save()
        offers.append(bool(text.items()))
    client.close()
    assert (offers, learned()["cook smiled"]) == ([True, False], 1)


def test_the_last_save_is_learned_though_the_editor_hangs_up(start, learned):
    client = start()
    text = client.open()
    text.type("The cook smiled. ")
    client.process.send_signal(signal.SIGHUP)
    text.save()
    client.process.communicate()
    assert "cook smiled" in learned()


def test_private_writes_nothing(start, home):
    client = start("--private")
    text = client.open()
    text.type("The cook smiled. Thank y")
    text.save()
    assert text.items()
    client.close()
    assert not home.exists()


def test_editors_share_the_memory_and_what_is_forgotten(start, learned):
    first, second = start(), start()
    writing, reading = first.open(), second.open("The big w")
    assert "walrus" not in " ".join(reading.labels())
    writing.type("The big walrus smiled. We receive the walrus. ")
    writing.save()
    place = {"textDocument": writing.id, "range": writing.range(9, 9)}
    *_, action = first.ask("textDocument/codeAction", **place, context={"diagnostics": []})
    assert reading.labels()[0].startswith("walrus")
    first.ask("workspace/executeCommand", **action["command"])
    assert "walrus" not in " ".join([*reading.labels(), *writing.labels(9), *learned()])


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_busy_memory_holds_nothing_up(start, learned, lock):
    client = start()
    text = client.open()
    text.items()
    other = sqlite3.connect(foretype.paths.memory_file(), isolation_level=None)
    other.execute(f"BEGIN {lock}")
    text.type("The cook smiled. Thank y")
    text.save()
    client.request("workspace/executeCommand", command="foretype.forget", arguments=["parser"])
    assert text.labels()[0].startswith("you")  # it overtakes the command, which has to wait
    other.close()
    assert "error" not in client.reply()
    client.close()
    assert learned()["cook smiled"] == 1


def test_the_line_end_that_emacs_adds_on_saving_finishes_nothing(start, learned):
    client = start(initialize=False, wait=False)
    client.ask("initialize", capabilities={}, clientInfo={"name": "Eglot"})
    text = client.open()
    text.type("The cook smiled.\nFix the\n")
    text.save()
    client.close()
    assert ("the cook" in learned(), "fix the" in learned()) == (True, False)


def test_a_signature_is_finished_though_the_cursor_is_still_on_it(start, learned):
    client = start()
    text = client.open("\n", "reply.eml", "mail")  # as Neovim sends an empty file
    text.cursor = 0
    text.type("I will.\n\nThank you,\nThe Cook")
    text.save()
    client.close()
    assert "the cook" in learned()
