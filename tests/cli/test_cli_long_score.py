import pytest

TEXT = 'I am "Sam"\\ é\x1b\x7f\x9b 김\n\nSam I am []\n'.encode()


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("smoothing", ["mle", "kneser-ney"])
def test_a_long_text_is_written_as_a_short_one_is(cli, encoding, smoothing):
    def outputs(text):
        arguments = "score", "-m", "sam.txt", "--smoothing", smoothing
        plain = cli(*arguments, stdin=text, encoding=encoding)
        as_json = cli(*arguments, "--json", stdin=text, encoding=encoding)
        assert as_json.out.strip().isprintable()
        totals = as_json.json
        return plain, [totals.pop("zero"), *totals.pop("tokens"), totals]

    plain, objects = outputs(TEXT)
    assert outputs(TEXT + b"\n" * 100_000) == (
        plain,
        [objects[0], *map(pytest.approx, objects[1:])],
    )
