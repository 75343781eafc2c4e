"""A Document, with no editor."""

import random
import subprocess
import sys

import pytest

import foretype
from foretype.document.accepting import Spacing
from foretype.results import Outlook, Suggestion
from foretype.suggest.pipeline import Suggester

PIECES = ["a", "b c", " ", "\n", "\n\n", "`", "\n```\n", "    ", "[a](b)", "www.a.org", "- "]
SENTENCES = ["I would like to thank you.", "The cat sat on the mat.", "I would like tea."]


@pytest.fixture(scope="module")
def model():
    return foretype.train(SENTENCES)


@pytest.fixture
def predictor(model):
    return foretype.Predictor(model)


def write(document, text):
    document.replace(len(document.text), len(document.text), text, typed=True)


def offered(document):
    return [each.text for each in document.outlook(len(document.text)).suggestions]


@pytest.mark.parametrize("seed", range(5))
def test_edits_leave_what_opening_the_text_would(seed):
    rng, document = (
        random.Random(seed),
        foretype.Document("Some text.\n\n" * 400, kind="markdown"),
    )
    for _ in range(150):
        start = rng.randrange(len(document.text) + 1)
        end = min(start + rng.choice([0, 0, 1, 9]), len(document.text))
        document.replace(start, end, "".join(rng.choices(PIECES, k=rng.randrange(4))))
        text, fresh = document.text, foretype.Document(document.text, kind="markdown")
        place = rng.randrange(len(text) + 1)
        line, column = text.count("\n", 0, place), place - text.rfind("\n", 0, place) - 1
        assert (document.location(place), document.offset(line, column)) == ((line, column), place)
        assert rng.random() < 0.5 or document.prose == fresh.prose


def test_line_ends_are_stored_as_they_came():
    document = foretype.Document("a\r\nb\nc")
    document.replace(1, 1, "\nx")
    assert (document.text, document.marked.stored()) == ("a\nx\nb\nc", "a\r\nx\r\nb\nc")


def test_it_works_with_no_model_and_no_numpy():
    code = (
        "import foretype, sys; d = foretype.Document(); d.replace(0, 0, 'Hi all. So', typed=True);"
        "print(d.outlook(3), d.take_unlearned(), 'numpy' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout == "None Hi all. False\n"


def test_the_outlook_is_the_predictors_also_far_into_a_text(predictor):
    text = "The cat sat on the mat. " * 2_000 + "I would li"
    document = foretype.Document(text, predictor)
    assert document.outlook(len(text)) == predictor.outlook(text)


def test_accepting_and_then_a_comma(predictor):
    document = foretype.Document("", predictor)
    write(document, "I wo")
    edit = document.accept(4, document.outlook(4).suggestions[0], one_word=True)
    document.replace(*edit[:3], typed=True)
    assert (document.text, edit.spacing) == ("I would ", Spacing.ADDED)
    document.replace(*document.type(8, ",", edit.spacing)[:3])
    assert document.text == "I would,"


def test_only_typed_finished_prose_is_learned_and_only_once(predictor):
    document = foretype.Document("Opened text. ", predictor, "markdown")
    write(document, "I typed this. Then `some code` came. `It` went. See `x`\n\n")
    document.replace(len(document.text), len(document.text), "Pasted text. ")
    write(document, "And this too. But not")
    assert document.take_unlearned() == "I typed this.\n\nAnd this too."
    assert document.take_unlearned() == ""


def test_nothing_is_offered_or_scored_outside_prose(predictor):
    document = foretype.Document("The cat `wo\n zorp` sat ", predictor, "markdown")
    assert [document.outlook(place) is None for place in (8, 11, 12, 19)] == [0, 1, 1, 0]
    document.scores.cover(0, 99)
    tokens = [each.token for each in document.scores.before(99, 99) if each.end > each.start]
    assert tokens == ["The", "cat", "sat"]


def test_extra_words_are_offered_and_never_learned(predictor):
    document = foretype.Document("", predictor)
    document.extra_words = ["thaw_cache", "tea", "src/thaw.py"]
    write(document, "I would like to tha")
    assert offered(document)[0].startswith("thank")
    assert offered(document)[-1] == "thaw_cache"
    write(document, "w_cache. I like tea. See src/t")
    assert offered(document)[0] == "src/thaw.py"
    write(document, "haw.py now.")
    assert document.take_unlearned() == "I like tea."


@pytest.mark.parametrize("name", ["thaw_cache.clear", "Thaw_cache-like", "my notes.txt"])
def test_an_extra_word_is_not_learned_inside_a_longer_name_or_with_a_space(predictor, name):
    document = foretype.Document("", predictor)
    document.extra_words = ["thaw_cache", "my notes.txt", "ike"]
    write(document, f"See {name} now. I like tea.")
    assert document.take_unlearned() == "I like tea."


@pytest.mark.parametrize("sentence", ["Ես գնում եմ տուն։", "میں گھر جا رہا ہوں۔", "ሰላም ነው።"])
def test_a_sentence_is_finished_by_its_own_scripts_stop(sentence):
    document = foretype.Document()
    write(document, sentence)
    assert document.take_unlearned(len(sentence)) == sentence


def test_a_refined_outlook_is_placed_and_a_stale_one_dropped(model, monkeypatch):
    waiting, received = [], []
    monkeypatch.setattr(
        Suggester, "refine", lambda _, text, k, deliver: waiting.append((len(text), deliver))
    )
    document = foretype.Document("The cat sat. " * 3_000, model)
    for cursor in (26_000, 39_000):
        document.outlook(cursor, on_refined=received.append)
    for length, deliver in waiting:
        deliver(Outlook([Suggestion("So", length, 0.5, 1)], [], 0.0))
    document.replace(0, 0, "x")
    waiting[-1][1](Outlook([], [], 0.0))
    assert [[each.start for each in found.suggestions] for found in received] == [[39_000]]


def test_explaining_agrees_with_the_score(model):
    text = "The cat sat on the mat. " * 1_000 + "I would like tea."
    document = foretype.Document(text, model)
    token, explanation = document.explain(text.index("like"))
    assert text[token.start : token.end] == "like"
    assert explanation.prob == pytest.approx(model.prob("like", ["i", "would"]))
    assert document.explain(text.index(" like")) is None


def test_reading_new_words_leaves_the_predictor_as_it_was(predictor):
    rng = random.Random(0)
    words = ["zq" + "".join(rng.choices("abcdefghij", k=9)) for _ in range(3_000)]
    size, before = predictor.context().size, predictor.outlook("I would z")
    document = foretype.Document(" ".join(words) + " zq", predictor)
    while document.scores.advance() is not None:
        pass
    assert set(offered(document)) & set(words)
    assert (predictor.context().size, predictor.outlook("I would z")) == (size, before)
