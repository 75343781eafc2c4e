"""What a release stored must open, whole, in every later release. The fixtures never change.

`format-1` was written by 0.1.0 and `format-2` by 0.2.0, from model-written text.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

import foretype
from foretype_tui.settings import load_settings
from foretype_tui.write.drafts import Draft

FIXTURES = Path(__file__).parent / "fixtures"
FORMATS = ["format-1", "format-2"]
MODELS = [
    (release, path.stem)
    for release in FORMATS
    for path in sorted((FIXTURES / release).glob("*.foretype"))
]


def recorded_in(release):
    records = (json.loads(path.read_text("utf-8")) for path in (FIXTURES / release).glob("*.json"))
    return {name: value for record in records for name, value in record.items()}


def opened(release, home, **options):
    shutil.copytree(FIXTURES / release, home)
    model = foretype.load(FIXTURES / release / "plain.foretype")
    return closing(foretype.Predictor(model, home / "memory.sqlite", **options))


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize(("release", "name"), MODELS)
def test_a_model_scores_and_suggests_as_it_did(release, name, saved_again, tmp_path):
    model = foretype.load(FIXTURES / release / f"{name}.foretype")
    recorded = recorded_in(release)[name]
    if saved_again:
        model.save(tmp_path / "again.foretype")
        model = foretype.load(tmp_path / "again.foretype")
    assert model.sizes == recorded["sizes"]
    for text, logprobs in recorded["logprobs"].items():
        assert [token.logprob for token in model.score(text).tokens] == pytest.approx(logprobs)
    for text, expected in recorded["suggestions"].items():
        found = model.suggest(text, 3)
        assert [each.text for each in found] == [word for word, _ in expected]
        assert [each.prob for each in found] == pytest.approx([prob for _, prob in expected])


@pytest.mark.parametrize("release", FORMATS)
def test_a_mixture_adapts_as_it_did(release):
    recorded = recorded_in(release)["mixture"]
    result = foretype.load(FIXTURES / release / "mixture.foretype").evaluate(
        [*recorded["logprobs"]] * 2, adapt=True
    )
    assert result.perplexity == pytest.approx(recorded["adapting"])


@pytest.mark.parametrize("release", FORMATS)
def test_the_memory_keeps_every_count(release, home):
    shutil.copytree(FIXTURES / release, home)
    with closing(foretype.Memory(home / "memory.sqlite")) as memory:
        exported, recorded = memory.export(), recorded_in(release)["memory"]
    assert exported["words"] == recorded["words"]
    assert sorted(exported["ngrams"], key=str) == sorted(recorded["ngrams"], key=str)
    assert exported["phrases"] == recorded.get("phrases", {})
    assert exported["spellings"] == recorded.get("spellings", [])
    assert exported["forgotten"] == 1


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("release", FORMATS)
def test_the_memory_still_offers_and_still_forgets(release, home, private):
    with opened(release, home, private=private) as predictor:
        assert predictor.problem is None
        for text, offer in recorded_in(release)["remembered"].items():
            assert predictor.suggest(text, 1)[0].text.split()[0] == offer.split()[0]
        predictor.learn("The quokka is back. The quokka is well.")
        assert not any("quokka" in each.text for each in predictor.suggest("The quok"))


@pytest.mark.parametrize(
    ("release", "sentence"),
    [("format-1", "The tide turns at noon."), ("format-2", "The baker likes Zanzibar.")],
)
def test_a_learned_sentence_is_not_counted_again(release, sentence, home):
    with opened(release, home) as predictor:
        assert predictor.learn_source([sentence]) == 0


def test_a_stock_phrase_is_still_offered_whole(home):
    with opened("format-2", home) as predictor:
        assert predictor.suggest("Warm w", 1)[0].text == "wishes,\nThe Corner Bakery"


def test_a_waiting_name_is_stored_at_its_second_use(home):
    with opened("format-2", home) as predictor:
        predictor.learn("The boy likes Zanzibar.")
    with closing(foretype.Memory(home / "memory.sqlite")) as memory:
        assert "Zanzibar" in memory.export()["words"]


@pytest.mark.parametrize("release", FORMATS)
def test_the_draft_is_offered_with_its_line_ends(release, home):
    shutil.copytree(FIXTURES / release, home)
    draft = Draft(None)
    assert draft.adopt().text.stored() == "Pasted line\r\nTyped at the café."
    draft.release()


def test_the_settings_of_format_1_hold(home):
    shutil.copytree(FIXTURES / "format-1", home)
    settings = load_settings()
    assert (settings.theme, settings.model) == ("textual-light", "python-docs")
    assert settings.keys == {"write.sample": "f9", "write.forget": "f10"}


def test_the_settings_of_format_2_hold(home):
    shutil.copytree(FIXTURES / "format-2", home)
    settings = load_settings()
    assert (settings.theme, settings.model, settings.language) == ("nord", "python-docs", "de,en")
    assert (settings.neural, settings.network) == (True, "distilbert/distilgpt2")
    assert (settings.quiet, settings.learning_tip) == (True, False)
    assert settings.keys == {"write.sample": "f12", "write.accept": "tab,ctrl+e"}
