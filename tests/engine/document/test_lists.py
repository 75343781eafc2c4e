"""Enter and Tab in lists, and wrapping in commit messages. `|` is the cursor."""

import random
import textwrap

import pytest

import foretype
from foretype.document import lists
from foretype.document.commit import CommitMessage, names_in


def after(action, marked, kind="markdown", **options):
    document = foretype.Document(marked.replace("|", ""), kind=kind)
    if edit := action(document, marked.index("|"), **options):
        return f"{document.text[: edit.start]}{edit.text}|{document.text[edit.end :]}"
    return None


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("plain|", "plain\n|"),
        ("|", "\n|"),
        ("- a|", "- a\n- |"),
        ("  * a|", "  * a\n  * |"),
        ("9. a|", "9. a\n10. |"),
        ("1) a| b", "1) a\n2) |b"),
        ("- [x] a|", "- [x] a\n- [ ] |"),
        ("- [a](b)|", "- [a](b)\n- |"),
        ("> a|", "> a\n> |"),
        ("> > - a|", "> > - a\n> > - |"),
        ("\ta|", "\ta\n\t|"),
        ("- a\n  b\n  c|", "- a\n  b\n  c\n- |"),
        ("- a\n- |", "- a\n\n|"),
        ("> a\n> |", "> a\n\n|"),
        ("> - a\n> - |", "> - a\n>\n> |"),
        ("1. a\n   - b\n   - |", "1. a\n   - b\n2. |"),
        ("|- a", "\n|- a"),
        ("* * *|", "* * *\n|"),
        ("-5 degrees|", "-5 degrees\n|"),
        ("1999. A year|", "1999. A year\n|"),
        ("```\n  - a|\n```", "```\n  - a\n  |\n```"),
        ("```\n> a|\n```", "```\n> a\n|\n```"),
        ("```\n- |\n```", "```\n- \n|\n```"),
    ],
)
def test_enter(before, expected):
    assert after(lists.new_line, before) == expected


def test_enter_leaves_a_quoted_mail_and_a_patch_alone():
    assert after(lists.new_line, "> Will you come?|", "mail") == "> Will you come?\n|"
    assert after(lists.new_line, "> One. |Two.", "mail") == "> One. \n> |Two."
    assert after(lists.new_line, "- removed|", None) == "- removed\n|"


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("- a\n- |", "- a\n  - |"),
        ("1. a\n2. |b", "1. a\n   1. |b"),
        ("1. a\n   1. b\n      - c\n2. |", "1. a\n   1. b\n      - c\n   2. |"),
        ("> - a\n> - [ ] |", "> - a\n>   - [ ] |"),
        ("- a\n\t- b\n\t- |", "- a\n\t- b\n\t\t- |"),
    ],
)
def test_an_item_moves_in_and_out(outer, inner):
    assert after(lists.shifted, outer, outwards=False) == inner
    assert after(lists.shifted, inner, outwards=True) == outer


@pytest.mark.parametrize("marked", ["- a|", "- a |", "  |", "|- a"])
def test_only_an_item_with_no_word_begun_moves(marked):
    assert after(lists.shifted, marked, outwards=False) is None


def test_a_marker_typed_by_habit_is_not_doubled():
    assert after(lists.repeated_marker, "1. a\n2. 2.|") == "1. a\n2. |"
    assert after(lists.repeated_marker, "- 2.|") is None


def test_markers_are_not_learned():
    document = foretype.Document(kind="markdown")
    document.replace(0, 0, "# The plan\n\n1. Buy tea\n2. Make it\n- [ ] Drink it\n", typed=True)
    assert document.take_unlearned().split("\n\n") == ["The plan", "Buy tea", "Make it", "Drink it"]


def typed_in_commit(keys, text="\n# A comment\n"):
    document = foretype.Document(text, kind="commit")
    message, left = CommitMessage(document), len(text)
    for key in keys:
        cursor = len(document.text) - left
        document.replace(cursor, cursor, key)
        for edit in message.wrap(document.location(cursor)[0], cursor + 1):
            document.replace(*edit[:3])
    return document.text.removesuffix(text), message


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("marker", ["", "- "])
def test_the_body_wraps_as_textwrap_would_and_the_subject_never(seed, marker):
    rng = random.Random(seed)
    body = marker + " ".join("x" * rng.choice([1, 2, 3, 5, 9, 80]) for _ in range(60))
    subject = "Long " * 19 + "subject"
    text, message = typed_in_commit(f"{subject}\n\n{body}")
    indent = " " * len(marker)
    wrapped = textwrap.fill(body, 72, break_long_words=False, subsequent_indent=indent)
    assert (text, message.subject_columns) == (f"{subject}\n\n{wrapped}", len(subject))


@pytest.mark.parametrize("ending", ["#12 at last", "- or not", "> 5"])
def test_wrapping_starts_no_comment_list_or_quotation(ending):
    text, _ = typed_in_commit(f"S\n\n{'x' * 67} see {ending}")
    assert text.splitlines()[3] == f"see {ending}"


@pytest.mark.parametrize(
    "line", ["# " + "a b " * 30, "    " + "a b " * 30, "Acked-by: " + "a " * 40]
)
def test_comments_code_and_trailers_are_not_wrapped(line):
    assert typed_in_commit(f"S\n\n{line}")[0] == f"S\n\n{line}"


def test_wide_letters_take_two_columns():
    text, message = typed_in_commit("한글\n\n" + "한글 " * 15)
    assert (message.subject_columns, text.splitlines()[3]) == (4, "한글 ")


def test_the_names_in_a_diff():
    diff = (
        "+++ b/skip_me.py\n@@ -1 +1 @@ class Parser:\n context_only\n-old_name = 1\n"
        "+def tally(): return readAll(old_name) or 'sk_live_a81b72c9'\n"
    )
    expected = ["a.py", "src/a.py", "old_name", "Parser", "tally", "readAll"]
    assert names_in(["src/a.py"], diff) == expected
