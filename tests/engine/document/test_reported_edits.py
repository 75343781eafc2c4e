import pytest

import foretype
from foretype.document.reported_edits import ReportedEdits


def keys(start, text):
    return [(start + at, start + at, key) for at, key in enumerate(text)]


def backspaces(start, end):
    return [(at, at + 1, "") for at in reversed(range(start, end))]


SENTENCE = "The cook smiled."


# The edits have the shapes that Neovim, Helix and Emacs send.
@pytest.mark.parametrize(
    ("opened", "edits", "expected"),
    [
        pytest.param("", keys(0, SENTENCE), SENTENCE, id="keys"),
        pytest.param("", keys(0, "The cook smi"), "", id="unfinished"),
        pytest.param("\n", keys(0, "The cook smi"), "", id="unfinished before the last line end"),
        pytest.param("", [(0, 0, SENTENCE)], "", id="pasted"),
        pytest.param("", [*keys(0, "The  smiled."), (4, 4, "cook")], "", id="one word pasted"),
        pytest.param("The cook smiled", keys(15, "."), "", id="opened"),
        pytest.param("Old.", [(0, 4, SENTENCE)], "", id="reloaded"),
        pytest.param("", [(0, at, SENTENCE[: at + 1]) for at in range(16)], SENTENCE, id="resent"),
        pytest.param(SENTENCE, [(0, 16, ""), (0, 0, SENTENCE)], "", id="undone"),
        pytest.param(SENTENCE, backspaces(0, 16) + keys(0, SENTENCE), "", id="undone by letter"),
        pytest.param("A cat sat.", backspaces(0, 10) + keys(0, SENTENCE), SENTENCE, id="replaced"),
        pytest.param(
            "", [*keys(0, SENTENCE), (3, 16, "  cook  smiled.")], "The  cook  smiled.", id="spaced"
        ),
        pytest.param(SENTENCE, [(3, 16, "  cook  smiled.")], "", id="opened and spaced"),
        pytest.param("", [(0, 0, "今天"), (2, 2, "天气好。")], "今天天气好。", id="input method"),
    ],
)
def test_what_counts_as_typed(opened, edits, expected):
    document = foretype.Document(opened)
    tracked = ReportedEdits(document)
    for edit in edits:
        tracked.apply(*edit)
    assert tracked.take_unlearned() == expected
