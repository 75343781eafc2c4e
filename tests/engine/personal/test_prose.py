import random
from pathlib import PurePosixPath

import pytest

from foretype.document.prose import NonProse, kind_of


@pytest.mark.parametrize(
    ("path", "language", "kind"),
    [
        (None, "", "text"),
        ("notes", "", "text"),
        ("notes.TXT", "plaintext", "text"),
        ("diary.2026-01-02", "", "text"),
        ("/home/a/.notes/today.md", "", "markdown"),
        ("page.md", "text", "markdown"),
        ("page", "markdown", "markdown"),
        ("/r/.git/COMMIT_EDITMSG", "text", "commit"),
        ("/r/.git/MERGE_MSG", "gitcommit", "commit"),
        ("/tmp/neomutt-box.lan-1000-42-77", "", "mail"),
        ("reply.eml", "mail", "mail"),
        ("main.py", "", None),
        ("main.py", "plaintext", None),
        ("deploy", "sh", None),
        (".env", "text", None),
        ("Makefile", "", None),
        ("requirements-dev.txt", "text", None),
        ("/home/a/.aws/credentials", "text", None),
        ("/r/.git/rebase-merge/git-rebase-todo", "", None),
        ("/r/.git/addp-hunk-edit.diff", "", None),
        ("diary.md.gpg", "markdown", None),
        ("/dev/shm/pass.Xk3j2l1o9/Ab1-bank.txt", "text", None),
    ],
)
def test_kinds(path, language, kind):
    assert kind_of(path and PurePosixPath(path), language) == kind


def test_a_script_is_not_prose():
    assert kind_of(PurePosixPath("deploy"), text="#!/bin/sh\n") is None
    assert not NonProse(None).is_prose("", 0)


# What stands between ⟦ and ⟧ is not prose.
MARKED = [
    ("text", "See ⟦https://a.org/b?c=d⟧ or write to ⟦jo.b@c.org⟧ about `it`."),
    (
        "text",
        "Title\n~~~~~\nRun:\n⟦```sh\nls -l\n```⟧\nor\n⟦#+BEGIN_SRC sh\nls\n\n#+END_SRC⟧\nDone.",
    ),
    (
        "markdown",
        "⟦    x = 1⟧\n\n⟦$$\ne = m c^2\n$$⟧\n$$ is money\n⟦$$x$$⟧\nSee ⟦<a href='open⟧\nif a <b or",
    ),
    ("markdown", "Run ⟦`ls -l`⟧, ⟦``a ` b``⟧ and ⟦`git\nlog`⟧ now.\n\nThen ⟦`unclosed⟧\nmore"),
    ("markdown", "A\n⟦```py\nx = 1\n\n~~~\n```⟧\nB\n⟦~~~~\n~~~\nopen to the end⟧"),
    ("markdown", "- item\n\n⟦    ```\n    x\n    ```⟧\n\n    more of the item"),
    ("markdown", "Code:\n\n⟦    x = 1\n\n    y = 2⟧\n\nDone."),
    ("markdown", "⟦---\ntitle: A\n---⟧\n# Head\n> Quoted prose"),
    ("markdown", "---\nProse after a rule\n\n- [ ] a task [sic] ok"),
    ("markdown", "A ⟦[link](b_(c).md)⟧, ⟦![d][e]⟧, ⟦[[f]]⟧ ⟦<br>⟧ 1 < 2\n⟦[e]: g.png⟧\n⟦[h](op⟧"),
    ("markdown", "⟦<!-- a\n\nb -->⟧\nText"),
    (
        "mail",
        "⟦To: a@b.c\nSubject: Hi\n there⟧\n\n⟦On Monday, Jo wrote:⟧\n⟦> Well?⟧\nYes.\n⟦-- \nMe⟧",
    ),
    ("mail", "Note: no headers here.\n⟦-----Original Message-----\nTheirs⟧"),
    ("commit", "Fix #12\n\nWhy.\n\n⟦Signed-off-by: Jo⟧\n⟦# On branch⟧\nMore\n⟦diff --git a b\n+x⟧"),
    ("commit", "Fix\n⟦# ------------------------ >8 ------------------------\nanything⟧"),
]


@pytest.mark.parametrize(("kind", "marked"), MARKED)
def test_spans(kind, marked):
    text = marked.replace("⟦", "").replace("⟧", "")
    for start, end in reversed(NonProse(kind).spans(text)):
        text = f"{text[:start]}⟦{text[start:end]}⟧{text[end:]}"
    assert text == marked


def test_the_cursor_at_a_spans_edges():
    text = "a `b` c\n; d"
    found = [NonProse("commit", ";").is_prose(text, cursor) for cursor in range(len(text) + 1)]
    assert "".join("p" if prose else "-" for prose in found) == "ppp---ppp---"


@pytest.mark.parametrize("kind", ["text", "markdown", "mail", "commit"])
def test_edits_give_what_a_fresh_reading_gives(kind):
    pieces = ["\n", "\n\n", "\n```\n", "`", "    ", "# ", "> ", "- ", "word " * 60, "To: a"]
    rng, prose, text = random.Random(1), NonProse(kind), ""
    for _ in range(400):
        start = rng.randint(0, len(text))
        text = text[:start] + rng.choice(pieces) + text[start + rng.randint(0, 3) :]
        prose.edited(start)
        place = rng.randint(0, len(text))
        assert prose.spans(text, place, place) == NonProse(kind).spans(text, place, place)
