from pathlib import Path

import pytest

import foretype


@pytest.fixture
def learned(cli):
    Path("mail.txt").write_text("I like Okonkwo.\nI am Okonkwo.\nI do like Okonkwo and ham.\n")
    return cli("learn", "mail.txt", "-m", "sam.txt", "--json").json


def test_learning_twice_adds_nothing(cli, learned):
    assert learned == {"sentences": 3}
    assert cli("learn", "mail.txt", "-m", "sam.txt").out == "Learned 0 new sentences.\n"
    assert cli("memory", "--search", "oko").rows == [["Okonkwo", "3"]]
    counts = [each["count"] for each in cli("memory", "--json").json]
    assert counts == sorted(counts, reverse=True)
    assert "okonkwo" in str(cli("memory", "--export").json).lower()
    assert "Okonkwo" in cli("memory", terminal="out").out


def test_only_personal_suggestions_use_the_memory(cli, learned):
    assert cli("suggest", "I like Oko", "-m", "sam.txt").rows == []
    assert cli("suggest", "I like Oko", "-m", "sam.txt", "--personal").rows[0][0] == "Okonkwo"
    assert "Parts" in cli("explain", "I like Okonkwo", "-m", "sam.txt", "--personal").out


def test_a_forgotten_word_stays_away(cli, learned):
    assert cli("forget", "Okonkwo", "eggs").status == 0
    assert cli("memory", "--search", "oko", "--json").json == []
    offered = cli("suggest", "green e", "-m", "sam.txt", "--personal").rows
    assert not any(row[0].startswith("eggs") for row in offered)


def test_forgetting_a_phrase_keeps_its_words(cli, learned):
    cli("forget", "like Okonkwo")
    assert cli("memory", "--search", "oko").rows == [["Okonkwo", "3"]]


def test_clearing_needs_a_yes(cli, learned):
    assert "--yes" in cli("memory", "--clear", stdin=b"y\n").error
    assert cli("memory", "--clear", stdin=b"n\n", terminal="in").status == 1
    assert cli("memory").rows
    assert cli("memory", "--clear", stdin=b"y\n", terminal="in").status == 0
    assert cli("memory", "--json").json == []
    assert not list(foretype.paths.models_folder().iterdir())


def test_looking_creates_no_memory(cli):
    assert "Nothing is learned" in cli("memory").err
    cli("suggest", "I ", "-m", "sam.txt", "--personal")
    assert not foretype.paths.memory_file().exists()


def test_learning_that_cannot_be_kept_is_an_error(cli):
    foretype.paths.memory_file().mkdir(parents=True)
    assert "memory" in cli("learn", "sam.txt", "-m", "sam.txt").error


def test_forgetting_can_be_undone_once(cli, learned):
    cli("forget", "Okonkwo")
    assert cli("forget", "--undo", "Okonkwo", "--json").json == {"allowed": ["Okonkwo"]}
    assert "not forgotten" in cli("forget", "--undo", "Okonkwo").error


def test_learning_a_list_of_words_says_how_to_add_them(cli):
    Path("names.txt").write_bytes("\ufeff# names\r\nOkonkwo\r\nzolmitriptan\r\n".encode())
    note = cli("learn", "names.txt", "-m", "sam.txt").err
    assert "Okonkwo" in note
    assert "learn --words" in note
    assert cli("learn", "--words", "names.txt", "-m", "sam.txt").out == "Added 2 new words.\n"
    assert cli("memory", "--export").json["added"] == ["Okonkwo", "zolmitriptan"]
    assert cli("memory", "--search", "oko").rows == [["Okonkwo", "1"]]
    assert cli("suggest", "I like zol", "-m", "sam.txt", "--personal").rows[0][0] == "zolmitriptan"
