import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import foretype
from foretype.support.files import write_atomically

LEARNER = """
import sys, foretype
predictor = foretype.Predictor(foretype.train(["the ship sails"]), sys.argv[1])
for _ in range(int(sys.argv[2])):
    predictor.learn("The ship sails.")
    assert not predictor.problem, predictor.problem
    print(flush=True)
"""


@pytest.fixture
def path():
    return foretype.paths.memory_file()


@pytest.fixture
def run(story, path):
    """Opens the memory as a fresh start of the app would."""
    return lambda **options: closing(foretype.Predictor(story, path, **options))


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.glob(path.name + "*")).lower()


def words(path):
    with closing(foretype.Memory(path)) as memory:
        return dict(memory.words())


def offers(predictor, text, word):
    return any(word.lower() in each.text.lower() for each in predictor.suggest(text, 20))


def test_it_lasts_and_is_for_the_user_alone(run, path):
    with run() as predictor:
        assert predictor.learn("Dear Ms Okonkwo, hello. I saw Okonkwo.") == 2
    with run() as predictor:
        assert predictor.suggest("Dear Ok")[0].text == "Okonkwo"
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    with closing(foretype.Memory(path)) as memory:
        assert memory.words()[0] == memory.words("KONK")[0] == ("Okonkwo", 2)
        assert json.loads(json.dumps(memory.export()))["words"]["Okonkwo"] == 2


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Use Tr0ub4dor&3 there.", "tr0ub4dor"),
        ("Use sk-live-4eC39HqLyjWDarjtT1zdp7dc now.", "4ec39 zdp7dc"),
        ("Use AKIAIOSFODNN7EXAMPLE now.", "akiaios"),
        ("Use ghp_abcdEFGHijklMNOPqrstUVWXyzab now.", "abcdefgh"),
        ("Pay with 4111 1111 1111 1234 now.", "4111 1234"),
        ("Pay with 4111-1111-1111-1234.", "4111 1234"),
        ("Pay to GB82 WEST 1234 5698 7654 32.", "gb82 5698"),
        ("My password is swordfish.", "swordfish"),
        ("Password: correcthorse", "correcthorse"),
        ("My PIN is 4821.", "4821"),
        ("Use hunter2 there.", "hunter2"),
        ("Try hunter2… or Passw0rd’s twin.", "hunter2 passw0rd"),
        ("Use deadbeefcafebabe there.", "deadbeef"),
        ("The password for the guest network at the office downstairs is swordfish.", "swordfish"),
        ("Use p@ssw0rd! there.", "ssw0rd"),
        ("Open https://bob:opensesame@example.com/x now.", "opensesame"),
        ("Set DB_PASSWORD=opensesame first.", "opensesame"),
        ("Use Tröub4dor&3 there.", "ub4dor"),
        ("비밀번호는 Tr0ub4dor&3입니다.", "tr0ub4dor"),
    ],
)
@pytest.mark.parametrize("way", ["typed", "source"])
def test_secrets_never_reach_the_file(run, path, text, parts, way):
    with run() as predictor:
        repeated = "\n\n".join(["The narwhal."] * 2 + [text] * 3)
        predictor.learn(repeated) if way == "typed" else predictor.learn_source([repeated])
    assert b"narwhal" in on_disk(path)
    assert not [part for part in parts.split() if part.encode() in on_disk(path)]


def test_an_unknown_word_is_stored_only_when_written_twice_in_one_run(run, path):
    for _ in range(2):
        with run() as predictor:
            predictor.learn("I like the zorblax.")
            assert offers(predictor, "the zor", "zorblax")
        assert b"zorblax" not in on_disk(path)
    with run() as predictor:
        predictor.learn("I like the zorblax.")
        predictor.learn("A zorblax smiled.")
    assert words(path)["zorblax"] == 2


def test_text_that_was_only_looked_at_is_not_learned(run, path):
    with run() as predictor:
        predictor.suggest("teh teh ship ")
        predictor.score("teh teh ship.")
    assert words(path) == {}


@pytest.mark.parametrize("word", ["Okonkwo", "Zed", "narwhal"])
def test_forgetting_is_for_good(run, path, story_text, word):
    text = f"I saw {word} near the ship. The {word}'s ship and {word} and {word}'s soup."
    with run() as predictor:
        predictor.learn(story_text + text)
        assert offers(predictor, word[:3], word)
        predictor.forget(word.upper())
        assert not offers(predictor, word[:3], word)
        assert word.lower().encode() not in on_disk(path)
    with run() as predictor:
        predictor.learn(text)
        predictor.learn_source([text])
        for typed in (word[:3], "I saw ", "he saw a ", f"{text} I ", word[0] + word[2] + word[1]):
            assert not offers(predictor, typed, word)
    assert word.lower().encode() not in on_disk(path)


def test_forgetting_a_phrase_keeps_its_words(run):
    with run() as predictor:
        predictor.learn("Please let me know. " * 9)
        assert offers(predictor, "Please l", "let me know")
        predictor.forget("let me know")
        assert not offers(predictor, "Please l", "let me know")
        assert offers(predictor, "Please l", "let")


def test_a_word_forgotten_in_one_app_is_not_stored_by_another(run, path):
    with run() as first, run() as second:
        second.learn("The zorblax smiled.")
        first.forget("zorblax")
        second.learn("The zorblax smiled. The zorblax smiled.")
    assert b"zorblax" not in on_disk(path)


def test_two_apps_at_once_lose_nothing(path):
    command = [sys.executable, "-c", LEARNER, path, "25"]
    apps = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [app.wait(60) for app in apps] == [0, 0]
    assert words(path)["ship"] == 50


def test_a_killed_app_leaves_a_sound_memory(run, path):
    command = [sys.executable, "-c", LEARNER, path, "100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as app:
        for _ in range(10):
            app.stdout.readline()
        app.kill()
    with run() as predictor:
        assert predictor.problem is None
    assert words(path)["ship"] == words(path)["sails"] >= 10
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        *(
            lambda data, at=page * 4096: data[:at] + b"\xff" * 4096 + data[at + 4096 :]
            for page in (1, 2, 3, 4, 6, 7)
        ),
    ],
)
def test_a_damaged_memory_is_reported_and_kept(run, path, story_text, damage):
    with run() as predictor:
        predictor.learn(story_text)
    path.write_bytes(damaged := damage(path.read_bytes()))
    with run() as predictor:
        assert predictor.suggest("The old ")
        predictor.learn("The old zorblax saw a zorblax.")
        assert offers(predictor, "zor", "zorblax")
        assert str(path) in predictor.problem
    assert path.read_bytes() == damaged
    foretype.erase()
    with run() as predictor:
        predictor.learn(story_text)
        assert predictor.problem is None


def test_a_home_that_cannot_be_written(run, home):
    home.write_text("a file, which stops even root")
    with run() as predictor:
        predictor.learn("The zorblax smiled.")
        assert offers(predictor, "zor", "zorblax")
        assert str(home) in predictor.problem


def test_private_reads_but_never_writes(run, path, home):
    with run(private=True) as predictor:
        predictor.learn("The quux saw a quux.")
    assert not home.exists()
    with run() as predictor:
        predictor.learn("The zorblax saw a zorblax.")
    before = on_disk(path)
    with run(private=True) as predictor:
        assert offers(predictor, "zor", "zorblax")
        predictor.learn("The quux saw a quux.")
        predictor.learn_source(["The ship."])
        predictor.forget("zorblax")
        assert not offers(predictor, "zor", "zorblax")
    assert on_disk(path) == before


def test_a_source_is_learned_once(run, path):
    text = "The ship sails. The ship sails. I like the zorblax."
    with run() as predictor:
        assert predictor.learn_source([text]) == 3
    first = words(path)
    with run() as predictor:
        assert predictor.learn_source([text]) == 0
        assert words(path) == first
        assert predictor.learn_source([text + " The ship sank."]) == 1
    assert (first["ship"], words(path)["ship"]) == (2, 3)
    assert b"zorblax" not in on_disk(path)


def test_erase_leaves_nothing_of_the_user(run, home, tmp_path):
    (tmp_path / "diary.txt").write_text("The zorblax saw a zorblax.")
    foretype.load(tmp_path / "diary.txt")
    write_atomically(foretype.paths.drafts_folder() / "draft", [b"zorblax"], private=True)
    with run() as predictor:
        predictor.learn_source(tmp_path / "diary.txt")
    assert len(foretype.erase()) == 3
    assert not [
        file for file in home.rglob("*") if file.is_file() and b"zorblax" in file.read_bytes()
    ]


@pytest.mark.parametrize(("given", "word"), [("Okonkwo.", "Okonkwo"), ("zoe", "Zoé")])
def test_forgetting_a_word_as_a_user_may_give_it(run, path, given, word):
    with run() as predictor:
        predictor.learn(f"I saw {word} there. " * 2)
        predictor.forget(given)
    assert word.lower().encode() not in on_disk(path)


def test_a_running_predictor_follows_what_another_program_learns_and_clears(tmp_path):
    model, path = foretype.train(["the old ship"]), tmp_path / "memory.sqlite"
    with closing(foretype.Predictor(model, path)) as running:

        def offered(text):
            return [each.text for each in running.suggest(text)]

        running.learn("one quagga")  # which waits in RAM for its second use
        with closing(foretype.Predictor(model, path)) as other:
            other.learn("We met Zanzibari folk. They like Zanzibari food.")
        assert "Zanzibari" in offered("the Za")
        assert running.personal.remembers(["quagga"])
        with closing(foretype.Memory(path)) as memory:
            memory.clear()
        assert "Zanzibari" not in offered("the Za")
