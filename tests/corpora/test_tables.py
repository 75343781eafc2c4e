import csv
import io
import json

import pytest

from foretype_corpora import CorpusError

PROSE = ["It was warm, dry; and quiet.", 'She said "never again" twice.', "Two lines\nof text"]
HEADER = ["id", "author", "remark"]
ROWS = [[number, "Ann Lee", text] for number, text in enumerate(PROSE)]


def table(rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *ROWS],
        ROWS,
        [["Survey of the year"], [], HEADER, *ROWS],
        [["Survey", "", ""], ["", "", ""], HEADER, *ROWS, ["", "", ""]],
        [HEADER, ROWS[0], HEADER, *ROWS[1:]],
        [["text"], *([text] for text in PROSE)],
        [["Survey"], ["text"], *([text] for text in PROSE)],
    ],
)
def test_tables_as_people_save_them(save, paragraphs, rows, delimiter):
    assert paragraphs(save("a.csv", table(rows, delimiter).encode("utf-16"))) == PROSE


def test_unquoted_text_keeps_its_quotes_and_commas(save, paragraphs):
    lines = ['"Hi, you," she said to me.', "Well, that was all of it."]
    assert paragraphs(save("a.tsv", f"1\t{lines[0]}\n2\t{lines[1]}\n")) == lines
    assert paragraphs(save("a.csv", f"text\n{lines[0]}\n{lines[1]}\n")) == lines


def test_two_text_columns_need_a_field(save, paragraphs):
    path = save("a.csv", "Question,Answer\nIs it open today?,Yes it is open.\n")
    with pytest.raises(CorpusError, match="--field with one of 'Question', 'Answer'"):
        paragraphs(path)
    with pytest.raises(CorpusError, match="No column is named 'reply'"):
        paragraphs(path, field="reply")
    assert paragraphs(path, field="answer") == paragraphs(path, field="2") == ["Yes it is open."]


def test_a_column_without_spaces_is_still_evident(save, paragraphs):
    path = save("a.csv", "user,zh\nann,今天天气很好我们去公园\nbo,我喜欢吃饺子和面条\n")
    assert paragraphs(path) == ["今天天气很好我们去公园", "我喜欢吃饺子和面条"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "a,b\n1,2\n3,4\n", "No column holds words"),
        ("a.csv", 'id,text\n1,It is fine.\n2,"Never closed\n3,Lost\n', "Line 3 has a quote"),
        ("a.csv", "id,text\n1,It is fine.\n2,So is this.\n3,Well, no\n", "more cells than"),
        ("a.jsonl", '{"text": "Fine"}\n{"text": \n', "line 2 is not valid JSON"),
        ("a.jsonl", '{"a": "It is one.", "b": "It is two."}', "--field with one of 'a', 'b'"),
    ],
)
def test_errors_name_the_cause(save, paragraphs, name, content, message):
    with pytest.raises(CorpusError, match=message):
        paragraphs(save(name, content))


def test_json_fields_may_be_nested_or_missing(save, paragraphs):
    records = [
        {"id": "a1", "messages": [{"role": "user", "content": text} for text in PROSE]},
        {"id": "a2", "messages": None},
    ]
    lines = save("a.jsonl", "\n".join(map(json.dumps, records)))
    assert paragraphs(lines) == paragraphs(save("a.json", json.dumps(records, indent=2))) == PROSE
    assert paragraphs(lines, field="messages.role") == ["user"] * 3


def test_a_quoted_line_inside_a_tsv_cell_leaves_quoting_on(save, paragraphs):
    cells = ['She wrote:\n"Hello" and left.', "It had\ta tab in it."]
    assert paragraphs(save("a.tsv", table([["id", "text"], *enumerate(cells)], "\t"))) == cells


@pytest.mark.parametrize("key", ["{}", "m{}", "msg-00{}", "2024-01-{}", "-Nq{}x", None])
@pytest.mark.parametrize("entry", [str, lambda text: {"by": "Ann", "text": text}])
@pytest.mark.parametrize("around", [dict, lambda entries: {"title": "All", "items": entries}])
def test_json_keyed_by_id_gives_every_entry(save, paragraphs, key, entry, around):
    texts = [f"This is {'very ' * number}long." for number in range(20)]
    keys = [key.format(number) if key else "k" * (number + 1) for number in range(20)]
    entries = dict(zip(keys, map(entry, texts), strict=True))
    assert paragraphs(save("a.json", json.dumps(around(entries)))) == texts


def test_json_columns_stay_apart(save, paragraphs):
    columns = {"by": ["Ann", "Bo", "Cy"], "city": ["Rome", "Oslo", "Lima"], "remark": PROSE}
    by_row = {name: dict(enumerate(cells)) for name, cells in columns.items()}
    assert paragraphs(save("a.json", json.dumps(columns))) == PROSE
    assert paragraphs(save("a.json", json.dumps(by_row))) == PROSE
    assert paragraphs(save("a.json", json.dumps(by_row)), field="remark.1") == [PROSE[1]]
