import pytest

from foretype_tui.cli.commands import score

TEXT = 'I am "Sam"\\ é\x1b\x7f\x9b 김\n\nSam I am []\n'.encode()


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("smoothing", ["mle", "kneser-ney"])
def test_a_long_text_is_written_as_a_short_one_is(cli, monkeypatch, encoding, smoothing):
    def outputs():
        arguments = "score", "-m", "sam.txt", "--smoothing", smoothing
        plain = cli(*arguments, stdin=TEXT, encoding=encoding)
        as_json = cli(*arguments, "--json", stdin=TEXT, encoding=encoding)
        assert as_json.out.strip().isprintable()
        totals = as_json.json
        return plain, [totals.pop("zero"), *totals.pop("tokens"), totals]

    plain, objects = outputs()
    monkeypatch.setattr(score, "_LONG", 0)
    assert outputs() == (plain, [objects[0], *map(pytest.approx, objects[1:])])
