import math
import random
import re
import string
import sys

import pytest

import foretype
from foretype.formats.sphinx import SphinxTrigram
from foretype.text import sources


def test_no_obscenity_misspelling_link_or_address(everyday):
    pytest.importorskip("pocketsphinx", reason="these words rest on the speech part")
    words = set(everyday.vocabulary)
    assert not words & {"teh", "recieve", "definately", "seperate", "alot", "definetly", "noone"}
    assert not words & {"thier", "transfered", "publically", "embarassing", "sooo", "youre"}
    assert words >= {"onboard", "phony", "u.s.", "spotify", "mother-in-law"}
    assert not words & {"dont", "fuck", "shit", "bitch"}
    assert not [w for w in words if re.search(r"fuck|://|www\.|\w@\w|\d{10}|\b\d{3}-\d{4}", w)]
    assert words >= {"the", "receive", "don't", "london", "class", "assume", "lol", "color"}


def test_every_part_explains_its_share(everyday):
    found = everyday.explain("I would like")
    assert found.prob == pytest.approx(everyday.prob("like", ["<s>", "I", "would"]))
    for part in found.parts:
        assert not part.steps or part.steps[-1].prob == pytest.approx(part.prob)


@pytest.mark.parametrize("context", [["<s>"], ["would", "like"], ["of", "the"], ["zzzq"], []])
def test_sums_to_one_and_agrees_with_prob(everyday, context):
    followers = everyday.followers(context, 10**6)
    assert sum(each.prob for each in followers) + everyday.prob("<unk>", context) == pytest.approx(
        1
    )
    for each in followers[:5] + followers[::9000]:
        assert each.prob == pytest.approx(everyday.prob(each.token, context))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Sorry for the de", "delay"),
        ("Thank you for your he", "help"),
        ("Let me know if you have any ", "questions"),
        ("Please find at", "attached"),
        ("Best ", "regards"),
        ("Parse the JS", "JSON"),
        ("Call the webho", "webhook"),
        ("webho", "webhook"),
        ("Apologies for any inc", "inconvenience"),
        ("With deepest sym", "sympathy"),
        ("Reply at your earliest ", "convenience"),
    ],
)
def test_the_obvious_word_comes_first(everyday, text, first):
    assert foretype.Predictor(everyday).suggest(text)[0].text.split()[0] == first


def test_asking_for_the_mixture_by_name_gives_the_default(everyday):
    assert foretype.load(smoothing="mixture").prob("the") == everyday.prob("the")


def test_the_spam_is_gone(everyday):
    assert everyday.plain.prob("a", ["a", "a"]) < 0.2


def test_the_sphinx_trigram_is_read_as_pocketsphinx_reads_it():
    pocketsphinx = pytest.importorskip("pocketsphinx", reason="pocketsphinx is not installed")
    path = sources.english_trigram_file()
    ours, theirs = SphinxTrigram(path), pocketsphinx.NGramModel.readfile(str(path))
    dice = random.Random(1)
    cases = [([word], ours.unigrams[word]) for word in dice.sample(range(len(ours.words)), 300)]
    for listed in ours.longer():
        for row in [0, len(listed.codes) - 1, *dice.sample(range(len(listed.codes)), 300)]:
            cases.append(
                ([column[row] for column in listed.columns], listed.probs[listed.codes[row]])
            )
    for gram, prob in cases:
        wanted = theirs.prob([ours.words[word] for word in reversed(gram)])
        assert math.log(prob, 1.0001) == pytest.approx(wanted, abs=2)


def test_sentences_read_as_a_person_writes(everyday):
    for sentence in everyday.generate(count=500, seed=1):
        assert not re.search(r"<unk>|</?s>|\si\s| ,|^[a-z]+ ", sentence.text), sentence.text
        assert sentence.text.count('"') % 2 == 0, sentence.text


def test_every_kind_of_word_can_be_included(everyday):
    for word in ("whale", "photosynthesis", "London"):
        assert word.lower() in everyday.generate(seed=1, include=[word])[0].text.lower()
    with pytest.raises(foretype.GenerationError):
        everyday.generate(include=["zzzq"])


def test_it_is_built_from_the_parts_that_are_present(monkeypatch):
    monkeypatch.setitem(sys.modules, "pocketsphinx", None)
    model = foretype.load(cache=False)
    assert [part.name for part in model.lm.parts.values()] == [
        "chat",
        "class n-gram (150)",
        "words → class (150)",
        "web counts",
        "starter text",
    ]
    assert model.suggest("Thank ")[0].text == "you"
    assert foretype.Predictor(model).suggest("for more inform")[0].text.startswith("information")


def gibberish():
    dice = random.Random(1)
    for length in range(2, 11):
        yield " ".join("".join(dice.choices(string.ascii_lowercase, k=6)) for _ in range(length))
    yield "xqzt vbnm kjhg pqpq wrtz"


def test_gibberish_scores_far_worse_than_english(everyday):
    for scorer in (everyday, foretype.Predictor(everyday)):
        english = scorer.score("The committee approved the budget yesterday.").perplexity
        assert min(scorer.score(text).perplexity for text in gibberish()) > 100 * english


def test_gibberish_scores_worse_than_nearly_every_real_line(everyday, shared_data):
    texts = [path.read_text("utf-8") for path in sorted(shared_data.glob("typing/*.txt"))]
    lines = [line for text in texts for line in text.splitlines() if line.strip()][::5]
    best = min(everyday.score(text).perplexity for text in gibberish())
    assert sum(everyday.score(line).perplexity < best for line in lines) > 0.99 * len(lines)
