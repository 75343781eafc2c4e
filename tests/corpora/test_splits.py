import random

import pytest

from foretype_corpora import CorpusError, split_indices


def test_the_brown_split():
    assert split_indices(57_340, (80, 20)) == (range(45_872), range(45_872, 57_340))


def test_stripes_run_evenly_through_the_text():
    parts = split_indices(1000, striped=True)
    for start in range(0, 1000, 10):
        assert [sum(start <= i < start + 10 for i in part) for part in parts] == [8, 1, 1]


@pytest.mark.parametrize("striped", [False, True])
def test_every_sentence_goes_to_one_part_and_every_share_gets_some(striped):
    rng = random.Random(3)
    for _ in range(300):
        ratio = [0.5, *rng.choices([0, 0.01, 1, 80], k=2)]
        rng.shuffle(ratio)
        count = rng.randint(3, 60)
        parts = split_indices(count, ratio, striped)
        assert sorted(index for part in parts for index in part) == list(range(count))
        for part, share in zip(parts, ratio, strict=True):
            assert bool(part) == (share > 0)
            assert abs(len(part) - count * share / sum(ratio)) <= 2


@pytest.mark.parametrize(
    ("count", "ratio"),
    [(2, (80, 10, 10)), (9, ()), (9, (0, 0)), (9, (2, -1)), (9, (float("nan"),))],
)
def test_an_impossible_split_is_an_error(count, ratio):
    with pytest.raises(CorpusError, match="A split"):
        split_indices(count, ratio)
