import pytest

from foretype_corpora import CorpusError


@pytest.mark.parametrize("depth", [101, 1500])
@pytest.mark.parametrize("name", ["a.eml", "a.mbox"])
def test_a_deeply_nested_mail_is_refused(save, paragraphs, name, depth):
    levels = (f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(depth))
    with pytest.raises(CorpusError, match="nested more than 100 deep"):
        paragraphs(save(name, "".join(levels) + "\nHello"))


def test_deeply_nested_json_is_refused(save, paragraphs):
    with pytest.raises(CorpusError, match="nested too deeply"):
        paragraphs(save("a.json", "[" * 1_000_000 + "]" * 1_000_000))


@pytest.mark.parametrize(("opener", "limit"), [("> ", 99), ("- ", 49)])
def test_nested_markdown_is_read_whole_or_refused(save, paragraphs, opener, limit):
    assert paragraphs(save("a.md", opener * limit + "deep\n\nafter")) == ["deep", "after"]
    for depth in (limit + 1, 1500):
        with pytest.raises(CorpusError, match="nested too deeply"):
            paragraphs(save("a.md", opener * depth + "deep"))
