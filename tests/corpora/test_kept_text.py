import pytest

from foretype_corpora import open_corpus

KOREAN = "저는 김치를 먹습니다.\n" * 20_000 + "plain line\n" * 400_000 + "끝 입니다\n"


@pytest.mark.parametrize(
    ("name", "data", "kept"),
    [
        ("long.txt", KOREAN.encode("cp949"), "끝 입니다"),
        ("trip.eml", b"Subject: x\n\nFrom: London\nTo: Paris\n\nSee you there.", "See you there"),
        ("a.eml", b"Subject: x\n\nOn 3 May I will send the draft\nthat Bob wrote:", "the draft"),
        ("rows.csv", b"1,good movie\n2,a very long and dull film\n3,not my kind of thing", "good"),
        ("a.jsonl", b'{"text": "one fine day"}\n{"Text": "another fine day"}', "another"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text_that_resembles_something_else_is_kept(tmp_path, name, data, kept):
    (tmp_path / name).write_bytes(data)
    assert kept in "".join(open_corpus(tmp_path / name).texts())


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.org"])
def test_a_link_takes_no_chinese_sentence_with_it(save, paragraphs, name):
    path = save(name, "请看 https://example.com/a?b=1，然后告诉我你的想法。")
    assert paragraphs(path) == ["请看，然后告诉我你的想法。"]


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.rst", "a.tex"])
def test_french_keeps_its_spaces_beside_marks_and_no_others(save, paragraphs, name):
    path = save(name, "Il\xa0dit \xa0ceci\xa0: «\u202foui\u202f», et toi\xa0?")
    assert paragraphs(path) == ["Il dit ceci\xa0: «\u202foui\u202f», et toi\xa0?"]
