"""These download the default network, so they run only when asked to, as they are in CI."""

import os

import numpy as np
import pytest

import foretype
from foretype.neural.fetching import load_network
from foretype.personal.replay import first_lines, keys_for

pytestmark = pytest.mark.skipif(
    not os.environ.get("FORETYPE_TEST_DOWNLOADS"),
    reason="it downloads 271 MB: set FORETYPE_TEST_DOWNLOADS=1",
)


@pytest.fixture(scope="module")
def network():
    return load_network(True)


def test_the_probabilities_are_close_to_those_of_transformers(network, reference):
    pieces, expected = reference["default"].values()
    assert list(network.pieces.encode(reference["text"])) == pieces
    rows = network.along(pieces, range(len(pieces)))
    found = np.log([row[piece] for row, piece in zip(rows, pieces, strict=True)])
    assert np.abs(found - expected).mean() < 0.15


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Please find att", "attached"), ("The capital of Australia is ", "Canberra")],
)
def test_it_sees_what_counts_cannot(network, everyday, text, expected):
    found = foretype.Predictor(everyday, neural=True).suggest(text, 3)
    assert any(each.text.startswith(expected) for each in found)


def test_the_space_before_a_number_lends_no_word_its_probability(network, everyday):
    offered = foretype.Predictor(everyday, neural=True).suggest("The server listens on port ")
    assert not {"Ireland", "ides", "8"} & {each.text for each in offered}


@pytest.mark.parametrize("text", ["Hi Tom,\n\n", "It is late. \n\n\n", "It is late.\n\t", "It is "])
def test_a_text_is_read_in_the_pieces_that_it_has_before_a_word(network, text):
    assert network.pieces.before_a_word(text) == network.pieces.encode(f"{text}The")[:-1]


def test_it_saves_far_more_keys_than_the_counts(network, everyday, shared_data):
    lines = list(first_lines([(shared_data / "mailbox.txt").read_text("utf-8")], 300))

    def savings(neural):
        predictor, keys = foretype.Predictor(everyday, neural=neural), 0
        for line in lines:
            keys += keys_for(
                line, lambda text: [(s.start, s.text) for s in predictor.suggest(text)]
            )
            predictor.learn(line)
        return 100 * (1 - keys / sum(map(len, lines)))

    assert savings(True) > savings(False) + 7
