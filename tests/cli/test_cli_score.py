import dataclasses

import pytest

import foretype

TEXT = 'I am "Sam"\\ é\x1b 김\n\n' + "\n" * 60_000 + "Sam I am []" + "\n" * 120_000 + "ham Sam"


@pytest.mark.parametrize("smoothing", ["mle", "kneser-ney"])
def test_a_long_text_is_written_as_one_score(cli, smoothing):
    score = foretype.load("sam.txt", smoothing=smoothing).score(TEXT)
    arguments = "score", "-m", "sam.txt", "--smoothing", smoothing
    found = cli(*arguments, "--json", stdin=TEXT.encode()).json
    assert [(each["token"], each["start"], each["end"]) for each in found["tokens"]] == [
        (each.token, each.start, each.end) for each in score.tokens
    ]
    assert list(found) == [field.name for field in dataclasses.fields(score)]
    assert found["zero"] == (score.zero and list(score.zero))
    totals = dict(cli(*arguments, stdin=TEXT.encode()).rows[-4:])
    assert int(totals["tokens"]) == len(score.tokens)
    assert float(totals["perplexity"]) == pytest.approx(score.perplexity)
