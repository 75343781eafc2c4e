import gzip

import pytest

import foretype

MODEL = "\\data\\\nngram 1=3\n\n\\1-grams:\n-99 <s>\n-0.30103 a\n-0.30103 </s>\n\n\\end\\\n"
PREAMBLE = (
    "A remark on how this model was made.\n" * 200
    + "The data begins at: \\data\\\nngram 1=nr\n\n\\1-grams:\np word weight\n\n\\end\\\n\n"
)


@pytest.mark.parametrize("name", ["m.arpa", "m.lm", "model"])
def test_a_preamble_is_passed_over(tmp_path, name):
    (tmp_path / name).write_text(PREAMBLE + MODEL)
    assert foretype.load(tmp_path / name).score("a a").perplexity == pytest.approx(2)


def test_an_article_that_quotes_a_model_is_prose(tmp_path):
    (tmp_path / "a.txt").write_text(PREAMBLE + MODEL + "That was an example.\n")
    assert "example" in foretype.load(tmp_path / "a.txt").vocabulary


@pytest.mark.parametrize("name", ["m.arpa", "m.ilm.gz"])
@pytest.mark.parametrize("first_line", ["iARPA", "qARPA 1 256", "blmt 1 3"])
def test_irstlms_own_formats_are_refused_by_name(tmp_path, name, first_line):
    (tmp_path / name).write_bytes(gzip.compress(f"{first_line}\n\n{MODEL}".encode()))
    with pytest.raises(foretype.ModelFileError, match=f"IRSTLM's {first_line.split()[0]} format"):
        foretype.load(tmp_path / name)


@pytest.mark.parametrize("length", [8, 9, 24, 25, 32])
def test_a_long_weight_before_a_short_one_at_the_end_of_a_section(tmp_path, length):
    half = "-0.30103".ljust(length, "0")
    (tmp_path / "m.arpa").write_text(
        f"\\data\\\nngram 1=3\nngram 2=1\n\\1-grams:\n-99 <s> {half}\n{half} </s>\n{half} a 0\n"
        "\\2-grams:\n-0.1 <s> a\n\\end\\\n"
    )
    assert foretype.load(tmp_path / "m.arpa").prob("</s>", ["<s>"]) == pytest.approx(1 / 4)
