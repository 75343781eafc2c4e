import sqlite3
from contextlib import closing

import pytest

import foretype

SIGN_OFF = "Best regards,\nSarah Okafor"
STOCK = "Please let me know if you have any questions."
BODIES = ["The report is ready.", "We can meet today.", "I like the plan.", "It is late."]
MAILS = [f"Hi Tom,\n\n{body} {STOCK}\n\n{SIGN_OFF}" for body in BODIES]


@pytest.fixture(scope="module")
def model():
    text = "Hi Tom, the best of the regards. Please let me know if you have any questions."
    return foretype.train([*BODIES, text, "I met a lot of them. But be brief. Bye. Bring both."])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.sqlite"


def by_document(predictor, text):
    document = foretype.Document("", predictor)
    document.replace(0, 0, text, typed=True)
    predictor.learn(document.take_unlearned(len(text)))


WAYS = [
    foretype.Predictor.learn,
    lambda predictor, text: predictor.learn_source([text]),
    by_document,
]


def write(model, path, texts, way=WAYS[0]):
    for text in texts:
        with closing(foretype.Predictor(model, path)) as predictor:
            way(predictor, text)


def offered(model, path, text, k=5):
    with closing(foretype.Predictor(model, path)) as predictor:
        return [each.text for each in predictor.suggest(text, k)]


def exported(path):
    with closing(foretype.Memory(path)) as memory:
        return memory.export()


@pytest.mark.parametrize("way", WAYS)
def test_a_phrase_is_only_a_hash_until_its_third_use_and_then_comes_whole(model, path, way):
    write(model, path, MAILS[:2], way)
    assert b"Best regards" not in path.read_bytes()
    assert SIGN_OFF not in offered(model, path, "It is late.\n\nBe")
    write(model, path, MAILS[2:3], way)
    for text, rest in [
        ("It is late.\n\nBe", SIGN_OFF),
        ("It is late.\n\nbest r", "regards,\nSarah Okafor"),
        ("Best regards,", "\nSarah Okafor"),
        ("Best regards,\n", "Sarah Okafor"),
        ("It is late. Ple", STOCK),
        ("It is late. Please let ", "me know if you have any questions."),
        ("H", "Hi Tom,"),
    ]:
        assert offered(model, path, text)[0] == offered(model, path, text, 1)[0] == rest
    assert SIGN_OFF not in offered(model, path, "BE")
    assert exported(path)["phrases"][SIGN_OFF] == 3


def test_the_line_above_leads_to_a_phrase_as_often_as_it_did(model):
    predictor = foretype.Predictor(model)
    predictor.learn_source(["Best regards,\nSarah Okafor"] * 6 + ["Best regards,\nTom Okafor"] * 3)
    first, second = predictor.suggest("Best regards,\n")[:2]
    assert (first.text, first.prob) == ("Sarah Okafor", pytest.approx(6 / 9))
    assert (second.text, second.prob) == ("Tom Okafor", pytest.approx(3 / 9))


def test_a_long_sentence_comes_a_dozen_words_at_a_time(model):
    sentence = "We can meet today if you have any questions on the plan or the report."
    words = sentence.split()
    predictor = foretype.Predictor(model)
    predictor.learn_source([sentence] * 3)
    assert predictor.suggest("We")[0].text == " ".join(words[:12])
    assert predictor.suggest(" ".join(words[:12]) + " ")[0].text == "or the report."


@pytest.mark.parametrize("secret", ["It cost 4821 today.", "See a.com/b now."])
def test_a_sentence_with_a_secret_never_becomes_a_phrase(model, path, secret):
    write(model, path, [f"Hi Tom,\n{secret}"] * 4)
    assert list(exported(path)["phrases"]) == ["Hi Tom,"]


@pytest.mark.parametrize("forgotten", ["okafor", "Sarah Okafor"])
def test_forgetting_reaches_a_phrase_for_good(model, path, forgotten):
    write(model, path, MAILS)
    with closing(foretype.Predictor(model, path)) as running:
        write(model, path, [forgotten], foretype.Predictor.forget)
        assert "Okafor" not in "".join(each.text for each in running.suggest("Best re"))
    write(model, path, MAILS)
    assert b"Sarah Okafor" not in path.read_bytes()
    assert offered(model, path, "Be")[0] == "Best regards,"


def test_a_word_that_format_1_forgot_with_its_underscores_stays_forgotten(model, path):
    with closing(foretype.Memory(path)) as memory, closing(sqlite3.connect(path)) as db, db:
        hashes = [(memory.hash(each),) for each in ("_zorblax_", "_report_")]
        db.executemany("INSERT INTO blocked VALUES (?)", hashes)
    text = "I met _Zorblax_ and _Zorblax_ today."
    write(model, path, [text])
    assert b"zorblax" not in path.read_bytes().lower()
    assert offered(model, path, "The rep")[0].startswith("report")
    write(model, path, ["_Zorblax_"], foretype.Predictor.allow)
    write(model, path, [text])
    assert "Zorblax" in offered(model, path, "I met Zor")


def test_clearing_reaches_phrases_and_their_hashes(model, path):
    write(model, path, MAILS)
    with closing(foretype.Memory(path)) as memory:
        memory.clear()
    write(model, path, MAILS[:1])
    assert exported(path)["phrases"] == {}


def test_a_changed_phrase_is_damage_and_is_not_offered(model, path):
    write(model, path, MAILS)
    path.write_bytes(path.read_bytes().replace(b"any questions.", b"any questiona."))
    with closing(foretype.Predictor(model, path)) as predictor:
        assert "damaged" in predictor.problem


@pytest.mark.parametrize("way", WAYS)
def test_a_name_used_once_in_each_mail_is_learned_by_the_second(model, path, way):
    write(model, path, MAILS[:1], way)
    assert b"okafor" not in path.read_bytes().lower()
    write(model, path, MAILS[1:2], way)
    assert offered(model, path, "I met Ok")[0] == "Okafor"


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("line", ["Wanjiru", "Wanjiru Okafor", "Wanjiru,"])
def test_a_name_that_only_opens_a_line_is_learned_with_its_capital(model, path, way, line):
    write(model, path, [f"{body}\nBest regards,\n{line}\n" for body in BODIES[:2]], way)
    assert offered(model, path, "I met wan")[0] == "Wanjiru"


def test_a_phrase_is_not_volunteered_where_it_makes_no_sense(model, path):
    write(model, path, MAILS)
    assert "Hi Tom," in offered(model, path, "")
    assert SIGN_OFF not in offered(model, path, "", 20)
    assert "Hi Tom," not in offered(model, path, "Hi Tom,\n\n", 20)
    assert SIGN_OFF not in offered(model, path, "Best regards,\n", 20)
    assert {SIGN_OFF, "Hi Tom,"}.isdisjoint(offered(model, path, "It is late. ", 20))
    assert offered(model, path, "Hi Tom,\n\nH")[0] == "Hi Tom,"


@pytest.mark.parametrize(("text", "gap"), [("It is late.", " "), ("Is it?", " "), ("Bye. ", "")])
def test_a_phrase_is_not_run_into_the_sentence_before(model, path, text, gap):
    write(model, path, MAILS)
    assert [each for each in offered(model, path, text, 20) if STOCK in each] == [gap + STOCK]


def test_a_slip_needs_three_runs(model, path):
    write(model, path, ["I like teh plan.", "It is teh best."])
    assert "teh" not in exported(path)["words"]
    write(model, path, ["I met teh lot."])
    assert "teh" in exported(path)["words"]


def test_what_was_typed_counts_once_when_its_file_is_learned(model, path):
    write(model, path, MAILS[:2], by_document)
    before = exported(path)
    with closing(foretype.Predictor(model, path)) as predictor:
        assert predictor.learn_source(MAILS[:2]) == 0
    assert exported(path) == before


def test_learning_a_growing_file_again_repeats_nothing(model, path):
    lines = ["Dear Okafor,", *BODIES]
    write(model, path, ["\n".join(lines[:n]) for n in range(2, 6)], WAYS[1])
    assert exported(path)["phrases"] == {}
    assert "Okafor" not in exported(path)["words"]


def test_a_locked_memory_still_gives_phrases_and_is_never_waited_for(model, path):
    write(model, path, MAILS)
    with closing(foretype.Predictor(model, path)) as predictor:
        with closing(sqlite3.connect(path, isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            assert predictor.suggest("Be")[0].text.startswith("Best")
            assert predictor.suggest("Best regards,\n")[0].text == "Sarah Okafor"
        assert predictor.problem is None


def test_a_phrase_never_repeats_its_own_word(model):
    predictor = foretype.Predictor(model)
    predictor.learn("Okonkwo Okonkwo Okonkwo Okonkwo")
    assert [each.text for each in predictor.suggest("I met Ok")] == ["Okonkwo"]
