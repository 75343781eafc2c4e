import dataclasses

import pytest

import foretype
from foretype.text.tokenizers import TOKENIZERS

TEXT = 'I am "Sam"\\ é\x1b 김\n\n' + "\n" * 600_000 + "Sam I am []" + "\n" * 1_200_000 + "ham Sam"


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


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@pytest.mark.parametrize(
    "text",
    [
        "Sam I am. I can't, Sam--I\r\n\r\n\tam <unk> ham\xa0!",
        "<s> I am </s>\nI <s> am </s> Sam",
        'cafe\u0301 caf\xe9 "Sam" ``I so\xadft soft I’m',
        " \n",
    ],
)
def test_tokens_that_are_read_in_bulk_have_their_places_and_scores(cli, tokenizer, text):
    score = foretype.load("sam.txt", tokenizer=tokenizer).score(text)
    arguments = "score", "-m", "sam.txt", "--tokenizer", tokenizer, "--json"
    found = cli(*arguments, stdin=f"{text}\n".encode()).json
    assert found["tokens"] == [pytest.approx(dataclasses.asdict(each)) for each in score.tokens]
