"""What 0.1.0 stored must open, whole, in every later release. The fixtures never change."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

import foretype
from foretype_tui.settings import load_settings
from foretype_tui.write.drafts import Draft

STORED = Path(__file__).parent / "fixtures" / "format-1"
RECORDED = json.loads((STORED / "recorded.json").read_text("utf-8"))
# Underscores, broken words, quotes and initials, which new models cut differently.
RECORDED |= json.loads((STORED / "marks.json").read_text("utf-8"))


@pytest.fixture
def stored(home):
    return shutil.copytree(STORED, home)


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", ["plain", "pruned", "mixture", "blend", "marks"])
def test_a_model_scores_and_suggests_as_it_did(name, saved_again, tmp_path):
    model, recorded = foretype.load(STORED / f"{name}.foretype"), RECORDED[name]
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


def test_a_mixture_adapts_as_it_did():
    recorded = RECORDED["mixture"]
    result = foretype.load(STORED / "mixture.foretype").evaluate(
        [*recorded["logprobs"]] * 2, adapt=True
    )
    assert result.perplexity == pytest.approx(recorded["adapting"])


def test_the_memory_keeps_every_count(stored):
    with closing(foretype.Memory(stored / "memory.sqlite")) as memory:
        exported, recorded = memory.export(), RECORDED["memory"]
    assert exported["words"] == recorded["words"]
    assert sorted(exported["ngrams"], key=str) == sorted(recorded["ngrams"], key=str)
    assert exported["forgotten"] == 1


@pytest.mark.parametrize("private", [False, True])
def test_the_memory_still_offers_and_still_forgets(stored, private):
    model = foretype.load(STORED / "plain.foretype")
    with closing(foretype.Predictor(model, stored / "memory.sqlite", private=private)) as predictor:
        assert predictor.problem is None
        for text, word in RECORDED["remembered"].items():
            assert predictor.suggest(text, 1)[0].text.split()[0] == word
        predictor.learn("The quokka is back. The quokka is well.")
        assert predictor.suggest("The quok") == []
        if not private:
            assert predictor.learn_source(["The tide turns at noon."]) == 0


def test_the_draft_is_offered_with_its_line_ends(stored):
    draft = Draft(None)
    assert draft.adopt().text.stored() == "Pasted line\r\nTyped at the café."
    draft.release()


def test_the_settings_hold(stored):
    settings = load_settings()
    assert (settings.theme, settings.model) == ("textual-light", "python-docs")
    assert settings.keys == {"write.sample": "f9", "write.forget": "f10"}
