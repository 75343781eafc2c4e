import importlib.util
from concurrent.futures import ThreadPoolExecutor

import pytest

import foretype
from foretype.text.tokenizers import TOKENIZERS

MAIL = "Dear Ms Okonkwo, thank you for the report. Please let me know what Okonkwo thinks of it."


@pytest.fixture
def predictor(everyday):
    return foretype.Predictor(everyday)


def offered(predictor, text, k=5):
    return [each.text for each in predictor.suggest(text, k)]


@pytest.mark.parametrize("head", ["", "dear ms", "okonkwo", "zzzq"])
def test_sums_to_one_with_the_users_own_words(story, head):
    predictor = foretype.Predictor(story)
    predictor.learn(MAIL)
    followers = predictor.followers(["<s>", *head.split()], 999)
    unknown = 2 ** predictor.score(f"{head} qqqz").tokens[-2].logprob
    assert "Okonkwo" in [each.token for each in followers]
    assert sum(each.prob for each in followers) + unknown == pytest.approx(1)


@pytest.mark.parametrize("learned", ["", MAIL], ids=["fresh", "learned"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "I would like ",
        "I would li",
        MAIL + " Dear Ms ",
        MAIL + "\n\nThank you, Ok",
        "Hi.\nplease let ",
    ],
)
def test_percentages_are_the_scores(predictor, text, learned):
    predictor.learn(learned)
    for each in predictor.suggest(text):
        taken = text[: each.start] + each.text
        tokens = [t for t in predictor.score(taken).tokens[:-1] if t.end > each.start]
        assert each.prob == pytest.approx(2 ** sum(token.logprob for token in tokens)), each
        explained = predictor.explain(taken)
        assert explained.prob == pytest.approx(2 ** tokens[-1].logprob)
        assert sum(part.share for part in explained.parts) == pytest.approx(1)


def test_suggestions_depend_only_on_the_text(everyday):
    text = "Hi Zorblax. I don't well-known McDonald's, iPhone 3rd ZORBLAX and zorb"
    typing = foretype.Predictor(everyday)
    for end in range(len(text) + 1):
        found, fresh = typing.suggest(text[:end]), foretype.Predictor(everyday).suggest(text[:end])
        assert [(s.text, s.start) for s in found] == [(s.text, s.start) for s in fresh], text[:end]


def test_a_deleted_word_leaves_no_trace(predictor):
    wanted = offered(predictor, "I saw the walr")
    predictor.suggest("I saw the WALRUS and walrx and ")
    assert offered(predictor, "I saw the walr") == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("I l", "like"),
        ("So I'", "I'm"),
        ("I live in lond", "London"),
        ("I live in LOND", "LONDON"),
        ("I don", "don't"),
    ],
)
def test_capitals(predictor, text, wanted):
    assert wanted in offered(predictor, text, 3)


def test_one_letter_offers_common_words_and_no_names(predictor):
    assert all(word.islower() for word in offered(predictor, "and l"))


def test_accents(story):
    assert offered(foretype.Predictor(story), "the cafe")[0] == "café"


def test_a_capital_from_a_sentences_start_is_not_kept(predictor):
    predictor.learn("Maybe later. Maybe not.")
    assert offered(predictor, "We could mayb")[0] == "maybe"


@pytest.mark.parametrize(
    ("text", "meant"), [("I did not recie", "receive"), ("It is definat", "definitely")]
)
def test_a_slip_is_forgiven_and_marked(predictor, text, meant):
    assert {each.text: each.kind for each in predictor.suggest(text)}.get(meant) == "correction"


def test_phrases(predictor):
    for _ in range(3):
        predictor.learn("Please let me know if it works.")
    phrases = [each.text for each in predictor.suggest("Please l") if each.kind == "phrase"]
    assert any(phrase.startswith("let me know") for phrase in phrases)


def test_no_bare_punctuation(predictor):
    for text in ("Thank you ", "How are you ", "Well "):
        assert all(word[0].isalnum() for word in offered(predictor, text, 20))


def test_a_new_word_is_offered_at_once(predictor):
    assert "Okonkwo" in offered(predictor, "I met Ms Okonkwo. Dear Ms Ok")
    predictor.learn("Dear Ms Adeyemiola, thank you.")
    assert offered(predictor, "Dear Ms Ade")[0].startswith("Adeyemiola")


def test_threads_get_the_same_answers(predictor):
    texts = [MAIL[:end] for end in range(len(MAIL))]
    wanted = [offered(predictor, text) for text in texts]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda text: offered(predictor, text), texts)) == wanted


@pytest.mark.parametrize("k", [1, 5])
def test_keystrokes_follow_the_protocol(everyday, shared_data, k):
    spec = importlib.util.spec_from_file_location("replay", shared_data.parent / "typing_replay.py")
    spec.loader.exec_module(protocol := importlib.util.module_from_spec(spec))
    path, predictor = shared_data / "typing" / "email.txt", foretype.Predictor(everyday)
    wanted = protocol.replay(
        protocol.head(path, 300),
        lambda text: [(each.start, each.text) for each in predictor.suggest(text, k)],
        predictor.learn,
    )
    assert foretype.keystrokes(everyday, path, k=k, words=300).savings == pytest.approx(wanted)


def test_a_phrase_of_the_users_own(predictor):
    for _ in range(9):
        predictor.learn("Please water the orchids.")
    assert any(each.startswith("water the orchids") for each in offered(predictor, "Please w"))


def test_mle_still_suggests_after_an_unseen_context(story):
    assert "near" in offered(foretype.Predictor(story.reestimate(3, "mle")), "ship whale n")


def test_a_filtered_secret_does_not_set_explain_and_score_apart(story):
    predictor = foretype.Predictor(story)
    predictor.learn("Use hunter2 there.")
    scored = 2 ** predictor.score("zzzq").tokens[0].logprob
    assert predictor.explain("zzzq").prob == pytest.approx(scored)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_typing_key_by_key_gives_what_a_fresh_predictor_gives(story_text, tokenizer):
    model, text = foretype.train([story_text], tokenizer=tokenizer), "I like the old ship. We saw"
    typing = foretype.Predictor(model)
    for end in range(len(text) + 1):
        assert typing.suggest(text[:end]) == foretype.Predictor(model).suggest(text[:end])
