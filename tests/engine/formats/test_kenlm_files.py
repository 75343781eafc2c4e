"""Agreement with files that KenLM 0.3.0 wrote, so that it is checked where KenLM is absent.

They were made in tests/fixtures/kenlm, the pruned pair with `--prune 0 0 1` added:

    lmplz -o 3 < train.txt > whole.arpa
    query -v word whole.arpa < test.txt | tr '\\t' '\\n' > whole.scores
"""

import math
from pathlib import Path

import pytest

import foretype

FOLDER = Path(__file__).parents[2] / "fixtures" / "kenlm"


def assert_scores_as_kenlm_did(model, name):
    rows = [line.split() for line in (FOLDER / f"{name}.scores").read_text().splitlines()]
    tokens = model.score((FOLDER / "test.txt").read_text()).tokens
    assert [token.logprob * math.log10(2) for token in tokens] == pytest.approx(
        [float(logprob) for _, _, logprob in rows], abs=1e-5
    )
    assert [token.order for token in tokens] == [int(order) for _, order, _ in rows]


def entries(path):
    """Each n-gram's log-probability and back-off weight. `<s>` is never predicted."""
    rows = [line.split("\t") for line in path.read_text().splitlines() if "\t" in line]
    logprobs = {row[1]: float(row[0]) for row in rows if row[1] != "<s>"}
    return logprobs, {row[1]: sum(map(float, row[2:])) for row in rows}


def trained(name):
    prune = (0, 0, 1) if name == "pruned" else 0
    return foretype.train(FOLDER / "train.txt", 3, "kneser-ney", "whitespace", prune=prune)


@pytest.mark.parametrize("name", ["whole", "pruned"])
def test_a_loaded_file_scores_as_kenlm_did(name):
    assert_scores_as_kenlm_did(foretype.load(FOLDER / f"{name}.arpa"), name)


@pytest.mark.parametrize("name", ["whole", "pruned"])
def test_a_trained_model_scores_as_kenlm_did(name):
    assert_scores_as_kenlm_did(trained(name), name)


@pytest.mark.parametrize("name", ["whole", "pruned"])
def test_training_gives_every_number_that_lmplz_wrote(name, tmp_path):
    trained(name).export(tmp_path / "ours.arpa")
    for ours, theirs in zip(
        entries(tmp_path / "ours.arpa"), entries(FOLDER / f"{name}.arpa"), strict=True
    ):
        assert ours == pytest.approx(theirs, abs=1e-5)


def test_kenlm_files_in_the_wrong_place_are_named(story, tmp_path):
    story.export(tmp_path / "story.arpa")
    with pytest.raises(foretype.SourceError, match="is a model"):
        foretype.train(tmp_path / "story.arpa")
    (tmp_path / "story.bin").write_bytes(b"mmap lm " + bytes(100))
    with pytest.raises(foretype.ModelFileError, match="KenLM"):
        foretype.load(tmp_path / "story.bin")
