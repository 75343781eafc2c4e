import pytest

from foretype_corpora import CorpusError


@pytest.mark.parametrize("name", ["a.eml", "a.mbox"])
def test_a_deeply_nested_mail_is_refused(save, paragraphs, name):
    levels = (f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(1500))
    with pytest.raises(CorpusError, match="nested too deeply"):
        paragraphs(save(name, "".join(levels) + "\nHello"))


def test_deeply_nested_json_is_refused(save, paragraphs):
    with pytest.raises(CorpusError, match="nested too deeply"):
        paragraphs(save("a.json", "[" * 1_000_000 + "]" * 1_000_000))


@pytest.mark.parametrize("depth", [49, 99, 100, 1500])
@pytest.mark.parametrize("opener", ["> ", "- "])
def test_nested_markdown_is_read_whole(save, paragraphs, opener, depth):
    found = paragraphs(save("a.md", opener * depth + "deep\n\nafter"))
    assert [each.lstrip(opener) for each in found] == ["deep", "after"]
