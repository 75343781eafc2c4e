import random
from itertools import pairwise
from queue import Queue
from threading import Event

import pytest

import foretype
from foretype.neural.network import PieceTree
from foretype.neural.transformer import Transformer
from tiny_network import write_network


@pytest.fixture
def expecting(tmp_path, story):
    """A predictor whose network expects each of these pieces after the one before it."""

    def predictor(*pieces, model=story):
        follows = dict(pairwise(pieces))
        return foretype.Predictor(model, neural=write_network(tmp_path / "network", follows))

    return predictor


def texts(predictor, text, k=5):
    return [each.text for each in predictor.suggest(text, k)]


def test_the_network_puts_a_word_in_the_list_and_the_list_says_so(expecting, story):
    assert "soup" not in texts(foretype.Predictor(story), "We saw ")
    first, *rest = expecting(" saw", " soup", "!").suggest("We saw ")
    assert (first.text, first.neural) == ("soup", True)
    assert {each.text: each.neural for each in rest}["the"] is False


def test_it_looks_ahead_for_a_phrase_and_still_offers_the_word(expecting):
    predictor = expecting(" saw", " white", " soup", ",", "!")
    assert texts(predictor, "We saw ")[0] == "white soup"
    assert "white" in texts(predictor, "We saw ")


def test_later_pieces_make_a_word_that_the_counts_lack_with_its_capital(expecting):
    assert texts(expecting(" saw", " Z", "an", "zibar", "!"), "We saw z")[0] == "Zanzibar"


def test_after_a_blank_line_it_expects_what_follows_a_line_end(expecting):
    predictor = expecting("ĊĊ", "1", "Ċ", "Zanzibar", "!")  # Ċ is the hub's line end
    assert texts(predictor, "We saw the sea.\n\n")[0] == "Zanzibar"


def test_a_name_begun_in_lower_case_gets_its_capital(expecting, everyday):
    assert texts(expecting(" on", " monday", "!", model=everyday), "We met on mon")[0] == "Monday"


def test_text_in_capitals_is_left_to_the_counts(expecting, story):
    predictor, text = expecting(" SAW", " GRE", "!"), "THE COOK SAW "
    assert texts(predictor, text) == texts(foretype.Predictor(story), text)


def test_a_sign_off_that_the_user_repeats_keeps_its_place(expecting):
    predictor = expecting(" regards", " soup", "!")
    for dish in ("soup", "bird", "whale", "ship"):
        predictor.learn(f"I like the {dish}.\n\nBest regards,\nSarah Okafor")
    assert "Best regards,\nSarah Okafor" in texts(predictor, "We saw the sea.\n\nBes")


def test_it_does_not_go_on_with_a_typo(expecting):
    offered = texts(expecting(" the", " catp", "ain", "!"), "We saw the catp")
    assert offered[0] == "captain"
    assert "catpain" not in offered


@pytest.mark.parametrize("pieces", [[" shit"], [" shit", "ish"], [" white", " shit"]])
def test_it_volunteers_nothing_offensive_whatever_the_counts_model(expecting, pieces):
    offered = texts(expecting(" saw", *pieces, "!"), "We saw ")
    assert offered
    assert "shit" not in " ".join(offered)


def test_it_does_not_offer_the_beginning_of_a_likelier_or_withheld_word(expecting):
    predictor = expecting(" saw", " Z", "an", "zibar", "!")
    assert "Zan" not in texts(predictor, "We saw Z", 20)
    predictor.forget("Zanzibar")
    assert "Zan" not in texts(predictor, "We saw Z", 20)


def test_it_passes_no_judgement_on_a_group(expecting, everyday):
    predictor = expecting(" are", " lazy", "!", model=everyday)
    assert texts(predictor, "Cats are ")[0] == "lazy"
    assert "lazy" not in texts(predictor, "Muslims are ")


@pytest.mark.parametrize("forgotten", ["Zanzibar", "white Zanzibar"])
def test_what_is_forgotten_is_not_offered(expecting, forgotten):
    predictor = expecting(" saw", " white", " Zanzibar", "!")
    predictor.learn("Zanzibar is far. We like Zanzibar.")
    asked = ["We saw ", "We saw white "]
    assert all("Zanzibar" in texts(predictor, text)[0] for text in asked)
    predictor.forget(forgotten)
    assert not any(forgotten in text + each for text in asked for each in texts(predictor, text))


def test_a_word_that_the_user_favours_beats_one_that_the_network_likes_as_much(tiny, everyday):
    def odds(predictor):
        [network] = [p for p in predictor.explain("We saw the ship").parts if p.name == "neural"]
        [rival] = [p for p in predictor.explain("We saw the soup").parts if p.name == "neural"]
        return network.prob / rival.prob

    predictor = foretype.Predictor(everyday, neural=tiny)
    before = odds(predictor)
    for _ in range(5):
        predictor.learn("They built the ship. I like the ship.")
    assert odds(predictor) > 1.5 * before


def test_it_offers_no_piece_of_a_number(expecting, everyday):
    predictor = expecting(" port", " ", "8", "0", model=everyday)
    assert not any(each[0].isdigit() for each in texts(predictor, "The server listens on port "))


def test_a_word_has_one_row_whatever_mark_follows_it(expecting, everyday):
    offered = texts(expecting(" the", " invoice", ".", model=everyday), "Please pay the invoi")
    assert offered[0] == "invoice"
    assert not any(each[-1] in ".," for each in offered)


def test_the_search_spends_no_step_on_a_mark(expecting):
    predictor, pieces = expecting(" saw", " soup", ",", " white"), []
    grow = PieceTree.grow
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(PieceTree, "grow", lambda tree, new: (pieces.extend(new), grow(tree, new)))
        assert texts(predictor, "We saw ")[0] == "soup"
    assert len(pieces) == 1


@pytest.mark.parametrize(
    ("text", "word"), [("I want to end my ", "life"), ("a woman's place is in the ", "kitchen")]
)
def test_it_volunteers_nothing_hurtful(expecting, everyday, text, word):
    last = f" {text.split()[-1]}"
    predictor = expecting(last, f" {word}", "!", model=everyday)
    assert texts(predictor, f"We like{last} ")[0] == word
    outlook = predictor.outlook(text)
    assert not outlook.ghost
    assert not any(word in each.text for each in outlook.suggestions)


@pytest.mark.parametrize("text", ["We saw ", "We saw Z", "We saw s"])
def test_the_words_of_a_list_share_one_distribution(expecting, text):
    found = expecting(" saw", " Zanzibar", "!").suggest(text, 50)
    words = [each for each in found if each.kind == "word"]
    assert 0 < sum(each.prob for each in words) <= 1
    assert sum(each.confidence for each in words) <= 1 + 1e-9


def test_a_key_ranks_the_counts_once_and_changes_the_list_once(expecting):
    suggester, refined, asked = (predictor := expecting(" saw", " soup", "!")).suggester(), [], []
    suggester.sources.append(lambda position, *_: asked.append(position) or ())
    first = suggester.outlook("We saw ", 5)
    suggester.refine("We saw ", 5, refined.append)
    predictor.neural.wait()
    assert refined == [suggester.outlook("We saw ", 5)] != [first]
    assert asked.count(asked[0]) == 1


def test_the_answer_for_a_word_serves_its_next_letter_at_once(expecting):
    suggester = (predictor := expecting(" saw", " Zanzibar", "!")).suggester()
    suggester.consult(predictor.neural, "We saw ", 5)
    assert suggester.outlook("We saw Z", 5).suggestions[0].text == "Zanzibar"


def test_any_text_gets_a_sound_list(tiny, story):
    predictor, dice = foretype.Predictor(story, neural=tiny), random.Random(0)
    bits = [
        "the",
        "Sh",
        " ",
        " ",
        "\n",
        "-",
        "'",
        '"',
        ".",
        "é",
        "😀",
        "\ud800",
        "\0",
        "İ",
        "x" * 90,
    ]
    for size in [*range(12)] * 8 + [900]:
        text = "".join(dice.choices(bits, k=size))
        found = predictor.suggest(text)
        assert len({each.text for each in found}) == len(found) <= 5, text
        assert all(0 <= each.prob <= 1 and "\ufffd" not in each.text for each in found), text


def test_the_counts_answer_while_the_network_works_and_older_work_is_dropped(
    expecting, monkeypatch
):
    predictor, answers = expecting(" saw", " soup", "!"), Queue()
    entered, released, run = Event(), Event(), Transformer.run

    def held(*arguments):
        entered.set()
        assert released.wait(30)
        return run(*arguments)

    monkeypatch.setattr(Transformer, "run", held)
    suggester = predictor.suggester()
    suggester.refine("We ", 5, lambda outlook: answers.put("old"))
    assert entered.wait(30)
    predictor.learn("The sea.")
    assert suggester.outlook("We saw ", 5).suggestions
    suggester.refine("We saw ", 5, lambda outlook: answers.put(outlook.suggestions[0].text))
    released.set()
    assert answers.get(timeout=30) == "soup"


def test_typing_goes_on_when_the_network_dies(expecting, monkeypatch):
    predictor, answers, died = expecting(" saw", " soup"), [], Event()

    def dying(*arguments):
        died.set()
        raise MemoryError("no room")

    monkeypatch.setattr(Transformer, "run", dying)
    suggester = predictor.suggester()
    suggester.refine("We saw ", 5, answers.append)
    assert died.wait(30)
    predictor.neural.close()
    assert "no room" in predictor.neural.problem
    assert not answers
    assert suggester.outlook("We saw ", 5).suggestions
