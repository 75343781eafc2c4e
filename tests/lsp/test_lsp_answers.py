import math
import random

import pytest

import foretype
from lsp.client import Client
from terminal import until


@pytest.mark.parametrize("typed", ["Thank you ", "Thank you for y", "We recieve", "I will s"])
def test_the_list_is_the_apis(client, model_file, typed):
    expected = foretype.Predictor(foretype.load(model_file)).suggest(typed)
    text = client.open(typed)
    found = text.ask("completion")
    assert found["isIncomplete"]
    items = sorted(found["items"], key=lambda item: item["sortText"])
    assert len(items) == len(expected) > 0
    for item, each in zip(items, expected, strict=True):
        assert item["textEdit"] == {
            "range": text.range(each.start, len(typed)),
            "newText": each.text,
        }
        assert item["filterText"].startswith(typed[each.start :])
        shown = float(item["detail"].lstrip("<").partition("%")[0])
        chance = each.prob if typed.endswith(" ") else each.confidence
        assert shown == pytest.approx(100 * chance, abs=0.051)


@pytest.mark.parametrize("typed", ["inform¦tion", "informa¦tion", "inform¦ation's", "mes¦s’ge"])
def test_nothing_is_offered_inside_a_word(client, typed):
    before, after = f"We receive the {typed} every week.".split("¦")
    assert client.open(before).items()
    text = client.open(before + after)
    assert text.items(len(before)) == text.ask("inlineCompletion", len(before))["items"] == []


def test_a_word_begun_before_another_is_parted_from_it(client):
    text = client.open("The cook smiled at the cat")
    text.cursor -= 3
    text.type("bi")
    text.accept(next(item for item in text.items() if item["label"] == "big"))
    assert text.text == "The cook smiled at the big cat"


def test_grey_text_is_the_apis_and_is_what_the_first_row_adds(client, model_file):
    predictor, sentence = foretype.Predictor(foretype.load(model_file)), "We recieve your message"
    ghosts = []
    for end in range(1, len(sentence) + 1):
        text = client.open(typed := sentence[:end])
        ghosts.append(predictor.ghost_text(typed))
        items = text.ask("inlineCompletion")["items"]
        assert len(items) == bool(ghosts[-1])
        for item in items:
            edit = {"range": item["range"], "newText": item["insertText"]}
            assert edit == text.items()[0]["textEdit"]
            text.accept({"textEdit": edit})
            assert text.text == typed + ghosts[-1]
    assert any(ghosts)
    assert not all(ghosts)


@pytest.fixture
def with_settings(start, home):
    def with_settings(lines):
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_text(lines)
        return start()

    return with_settings


def test_the_settings_apply(client, with_settings):
    changed = with_settings("suggestions = 2\nconfidence = 0\n[abbreviations]\nty = 'Many thanks'")
    assert [len(each.open("The ").items()) for each in (client, changed)] == [5, 2]
    unsure = [each.open("Thank you for your ") for each in (client, changed)]
    assert [len(text.ask("inlineCompletion")["items"]) for text in unsure] == [0, 1]
    assert changed.open("Good. ty").labels()[0] == "Many thanks"


def actions(text, offset):
    place = {"textDocument": text.id, "range": text.range(offset, offset)}
    found = text.client.ask("textDocument/codeAction", **place, context={"diagnostics": []})
    return {action["title"]: action for action in found}


@pytest.mark.parametrize("offset", [3, 7, 10])
def test_a_doubtful_word_is_corrected_from_anywhere_in_it(client, offset):
    text = client.open("We recieve the information.")
    first, *_, add, forget = (found := actions(text, offset))
    assert first == "Change to “receive”"
    assert (add, forget) == ("Add “recieve” to my words", "Forget “recieve”")
    [edit] = found[first]["edit"]["changes"][text.id["uri"]]
    text.accept({"textEdit": edit})
    assert text.text == "We receive the information."
    assert list(actions(text, offset)) == ["Forget “receive”"]


def test_an_added_word_is_offered_and_no_longer_doubted(start):
    client = start()
    text = client.open("We recieve it. We recie")
    client.ask(
        "workspace/executeCommand", **actions(text, 4)["Add “recieve” to my words"]["command"]
    )
    assert list(actions(text, 4)) == ["Forget “recieve”"]
    assert "recieve" in start().open("We recie").labels()


@pytest.mark.parametrize(
    ("name", "language", "before", "offers"),
    [
        ("a.md", "markdown", "```\n", False),
        ("a.md", "markdown", "```\n```\n", True),
        ("a.md", "markdown", "Run `", False),
        ("COMMIT_EDITMSG", "gitcommit", "# ", False),
        ("COMMIT_EDITMSG", "gitcommit", "# On branch main\n", True),
        ("reply", "mail", "> ", False),
        ("a.py", "python", "", False),
    ],
)
def test_it_offers_only_in_prose(client, name, language, before, offers):
    assert bool(client.open(before + "Thank you for y", name, language).items()) == offers


def test_documents_are_kept_apart(client):
    texts = [client.open("", f"{number}.txt") for number in range(30)]
    for number, text in enumerate(texts):
        text.type(["Thank y", "The cook s"][number % 2])
    assert [text.labels()[0].split()[0] for text in texts] == ["you", "smiled"] * 15
    client.notify("textDocument/didClose", textDocument=texts[0].id)
    assert texts[0].items() == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_with_emoji_hangul_and_crlf(start, encoding):
    client = start(encoding=encoding)
    assert client.capabilities["positionEncoding"] == encoding
    text, rng = client.open("한글 😀\r\n"), random.Random(3)
    for _ in range(100):
        places = [at for at in range(len(text.text) + 1) if text.text[at - 1 : at] != "\r"]
        at = rng.randrange(len(places))
        end = places[min(at + rng.randint(0, 1), len(places) - 1)]
        text.replace(places[at], end, rng.choice(["😀", "한", "é", "\r\n", " ", "\u2028", "\f"]))
    text.type(" 👩‍🔬 글. Thank you for your mes")
    text.accept(text.items()[0])
    assert "글. Thank you for your message" in text.text
    at = text.text.rindex("message")
    assert text.ask("hover", at + 2)["range"] == text.range(at, at + len("message"))


def test_hover_gives_the_probability(client, model_file):
    score = foretype.Predictor(foretype.load(model_file)).score("Thank you for your help.")
    text = client.open("Thank you for your help.")
    shown = text.ask("hover", 20)["contents"]["value"]
    assert f"“help” had a probability of {math.exp2(score.tokens[4].logprob):.1%}" in shown
    assert text.ask("hover", 5) is None


def test_hints_mark_surprising_words_when_asked_for(client, start):
    text = client.open("Thank you for your walrus `zebra`.", "a.md", "markdown")
    hints = client.ask("textDocument/inlayHint", textDocument=text.id, range=text.range(0, 26))
    assert [(hint["position"], hint["label"]) for hint in hints] == [(text.position(25), "new")]
    assert "inlayHintProvider" not in start().capabilities


def test_manners_hold_unless_the_settings_lift_them(home, tmp_path):
    trained = foretype.train(["The Jews control the world.\n" * 20])
    trained.lm.vocabulary.polite = True  # as a default model is
    trained.save(model := tmp_path / "m.foretype")
    home.mkdir()
    offered = []
    for manners in ("true", "false"):
        (home / "settings.toml").write_text(f"model = '{model}'\nmanners = {manners}")
        with (client := Client()).process:
            until(client.open("The wor").items)
            offered.append("world" in client.open("The Jews control the ").labels())
            client.close()
    assert offered == [False, True]
