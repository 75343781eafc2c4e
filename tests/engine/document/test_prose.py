import random
import re
from pathlib import PurePosixPath

import pytest

from foretype import Document
from foretype.document.prose import kind_of
from foretype_corpora import open_corpus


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
        ("/tmp/editor-a1B2.jjdescription", "", "commit"),
        ("paper.Rmd", "", "markdown"),
        ("index.rst", "text", "rst"),
        ("paper.tex", "", "latex"),
        ("notes", "org", "org"),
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
        ("/home/a/My Passwords.txt", "text", None),
        ("/docs/reset-password.md", "", "markdown"),
        ("/dev/shm/pass.Xk3j2l1o9/Ab1-bank.txt", "text", None),
    ],
)
def test_kinds(path, language, kind):
    assert kind_of(path and PurePosixPath(path), language) == kind


def test_a_script_is_not_prose():
    assert kind_of(PurePosixPath("deploy"), text="#!/bin/sh\n") is None
    assert not Document(kind=None).is_prose(0)


# What stands between ⟦ and ⟧ is not prose.
MARKED = [
    ("text", "See ⟦https://a.org/b?c=d⟧ or write to ⟦jo.b@c.org⟧ about `it`."),
    ("text", "Title\n~~~~~\nRun:\n⟦```sh\nls -l\n\nls\n```⟧\nDone."),
    ("mail", "⟦To: a@b.c\nSubject: Hi\n there⟧\n\n⟦On Monday, Jo wrote:⟧\n⟦> Well?⟧\nYes."),
    ("text", "Run:\n⟦```sh\nnever closed⟧\n\nDone."),
    ("mail", "Yes.\n⟦-- \nMe\n\nAnd more⟧"),
    ("mail", "Note: no headers here.\n⟦-----Original Message-----\nTheirs⟧"),
    ("commit", "Fix #12\n\nWhy.\n\n⟦Signed-off-by: Jo⟧\n⟦# On branch⟧\nMore\n⟦diff --git a b\n+x⟧"),
    ("commit", "Fix\n⟦# ------------------------ >8 ------------------------\nanything⟧"),
    ("commit", "Follow-up: fix the problem\n\nIt was a\nWell-known: fault."),
    ("commit", "⟦JJ: Enter a description.⟧\nFollow-up: fix it\n\n⟦JJ: ignore-rest\n\nanything⟧"),
    # A corpus keeps these as words, but they are more likely code that is being typed.
    ("markdown", "Then ⟦`unclosed⟧\nmore, a [link⟦](op⟧\nSee ⟦<a href='open⟧\nif a <b or"),
]
# The reader of each of these must keep just the words that the editor does.
FILES = [
    ("a.md", "⟦$$\\begin{aligned}\nx &= 1\n\\end{aligned}\n$$⟧\n\nSee you tomorrow"),
    ("a.md", "So:\n⟦$$\na\n+ b\n- c\n$$⟧\nSo ⟦$$x$$⟧ is not, but\n$$ is money"),
    ("a.md", "So\n⟦\\begin{align}\nx &= y\n\\end{align}⟧\nand on"),
    ("a.md", "So ⟦$$ a\n+ b $$⟧ it is"),
    ("a.md", "⟦$$\nnever closed⟧\n\nSee you"),
    ("a.md", "Take ⟦$\\frac{a}{b}$⟧ for $5 or $6, or \\$7"),
    ("a.md", "⟦---\ntitle: A\n\ntags: b\n...⟧\nSee you"),
    ("a.md", "⟦---\ntitle: never closed⟧\n\nSee you"),
    ("a.md", "---\nProse after a rule\n\n- [ ] a task [sic] ok"),
    ("a.md", '!!! note\n\n    Remember the umbrella.\n\n??? tip "A title"\n    More'),
    ("a.md", '=== "Tab"\n\n    Its words.\n\nTerm\n:   Its meaning,\n\n    and more.'),
    ("a.md", "Run ⟦<code>git sta⟧\n\nand ⟦<code>a</code>⟧ b ⟦<br>⟧ if 1 < 2"),
    ("a.md", "⟦<!-- a\n\n```\n\nb -->⟧\nText\n\n⟦<pre>\nx\n\ny</pre>⟧ more"),
    ("a.md", '⟦<div\n  class="a"\n>⟧\n    Some ⟦<b>⟧words⟦</b>⟧\n⟦</div>⟧'),
    ("a.md", "Run ⟦`ls -l`⟧, ⟦``a ` b``⟧ and ⟦`git\nlog`⟧ or ⟦`<code>`⟧ now."),
    ("a.md", "A\n⟦```py\nx = 1\n\n~~~\n\ny\n```⟧\nB\n⟦~~~~\n~~~\n\nopen to the end\n⟧"),
    ("a.md", "- item\n\n⟦    ```\n    x\n    ```⟧\n\n    more of the item"),
    ("a.md", "- item\n⟦  ```\n  never closed⟧\n- next\n\n⟦> ```\n> nor this⟧\n\nDone"),
    ("a.md", "Code:\n\n⟦    x = 1\n\n    y = 2⟧\n\n> Quoted\n> prose"),
    ("a.md", "A [link⟦](b_(c).md)⟧, ⟦![d][e]⟧, [f⟦][e]⟧ g⟦[^1]⟧\n\n⟦[e]: g.png⟧"),
    ("a.md", "| a | b \\| c |\n|---|---|\n| ⟦`d`⟧ | e |"),
    ("a.md", "So ⟦\\(\\frac{a}{b}\\)⟧ and ⟦\\(f(x)\\)⟧ \\[sic\\] \\(aside\\)\n⟦\\[\nab\n\\]⟧\nOn"),
    ("a.md", "⟦$$\n\nx = 1\n\n\\alpha\n\n$$⟧\n\nSo ⟦$ \\sum x $⟧ is 5 $ + tax, or 6 $ flat"),
    ("a.md", "⟦$$\nnever closed⟧\n\nSee you\n\n⟦$$\nx\n$$⟧\n\nDone"),
    ("a.md", "⟦{% highlight c %}\nint x;\n\nx++;\n{% endhighlight %}⟧\nAs ⟦[@knuth, p. 3]⟧ says"),
    ("a.md", "So ⟦<math><mi>sin</mi></math>⟧ it is"),
    ("a.org", "⟦$$\n\\sin x\n$$⟧\nSo\n⟦\\[\nab\n\\]⟧\nand ⟦$a +\nb$⟧ for $5 or\n$6"),
    ("a.org", "Run ⟦src_sh[:eval no]{ls}⟧ ⟦call_it(x=1)⟧ ⟦@@html:<b>@@⟧ now ⟦[cite:@knuth]⟧"),
    ("a.tex", "A ⟦\\begin{IEEEeqnarray}{c}xy\\end{IEEEeqnarray}⟧ b ⟦\\beq xy \\eeq⟧ c"),
    ("a.tex", "⟦\\begin{pycode}\nimport os\n\\end{pycode}⟧\nA ⟦\\begin{lemma}⟧ b ⟦\\end{lemma}⟧"),
    ("a.tex", "So ⟦$a \\text{ if $xy$} b$⟧ and ⟦\\ensuremath{xy}⟧ hold"),
    ("a.rst", "⟦.. jupyter-execute::\n\n   import numpy⟧\n\nDone"),
    ("a.qmd", "⟦```{r}\nplot(x)\n```⟧\n⟦::: {.callout-note}⟧\nSee you\n⟦:::⟧"),
    ("a.Rmd", "⟦```{r}\nplot(x)\n```⟧\nSee you"),
    ("a.rst", "Run:\n\n⟦.. code-block:: python\n   :linenos:\n\n   import numpy⟧\n\nDone ⟦``a``⟧"),
    ("a.rst", "Run:⟦:\n\n    import numpy\n\n    x⟧\n\n⟦>>> y\n2⟧\n\n⟦.. a\n   comment⟧\n\nDone"),
    ("a.rst", ".. note:: Mind it\n\n   ⟦:func:`len`⟧ and `this ⟦<a.html>`_⟧ too"),
    ("a.tex", "Run ⟦\\lstinline{echo $HOME}⟧ or ⟦\\verb|$|⟧ first.\n\n⟦\\section⟧{Next} on"),
    ("a.tex", "⟦\\begin{tabular}{>{$}c<{$}}⟧\na & b\n⟦\\end{tabular}⟧\n\n⟦\\section⟧{Next} on"),
    ("a.tex", "It is ⟦$x + y and so⟧\n\nNext ⟦\\[ z⟧\n\n⟦\\begin{verbatim}\nopen⟧\n\nLast \\$5"),
    ("a.tex", "A⟦\\footnote⟧{ \n\nb ⟦\\begin{align*}\nx\n\ny\\end{align*}⟧ c ⟦% d⟧"),
    ("a.tex", "⟦\\begin{frame}[fragile]⟧{Title}\nSee ⟦\\vref{fig:a}⟧ ⟦\\any{s:b}⟧\n⟦\\end{frame}⟧"),
    ("a.tex", "A ⟦\\iffalse b \\ifx c \\fi\n\nd \\fi⟧ e ⟦\\textcolor{red}⟧{f}"),
    ("a.tex", "⟦\\section⟧⟦[short]⟧{I/O} ⟦\\column{.5\\textwidth}⟧ \\item⟦<2->⟧ On"),
    ("a.org", "* TODO Party ⟦:fun:⟧\n⟦<2024-01-05 Fri 22:00-24:00>⟧\nAt ⟦=home=⟧ now"),
    ("a.org", "* One\n⟦** COMMENT Two\nhidden\n\n*** Three\ntoo⟧\n** Four\nshown"),
    ("a.org", "⟦* Bank :crypt:\nsecret⟧\n* Two\nshown"),
    ("a.org", "⟦-----BEGIN PGP MESSAGE-----\n\nabc=\n-----END PGP MESSAGE-----⟧\nDone"),
    ("a.org", "⟦#+BEGIN_SRC sh\nls\n\nls\n#+END_SRC⟧\nA\n⟦#+begin_src sh\nopen⟧\n\nDone"),
]


def unmarked(marked):
    return marked.replace("⟦", "").replace("⟧", "")


def words(text):
    return re.findall(r"[^\W\d_]+", text)


@pytest.mark.parametrize(
    ("kind", "marked"), MARKED + [(kind_of(PurePosixPath(name)), text) for name, text in FILES]
)
def test_what_is_not_prose(kind, marked):
    text = unmarked(marked)
    for start, end in reversed(Document(text, kind=kind).non_prose(0, len(text))):
        text = f"{text[:start]}⟦{text[start:end]}⟧{text[end:]}"
    assert text == marked


@pytest.mark.parametrize(("name", "marked"), FILES)
def test_the_reader_agrees_with_the_editor(tmp_path, name, marked):
    if name == "a.tex":
        pytest.importorskip("pylatexenc", reason="needs the documents extra")
    (path := tmp_path / name).write_text(unmarked(marked))
    typed = Document(unmarked(marked), kind=kind_of(path)).prose
    assert words(" ".join(open_corpus(path).texts())) == words(typed)


def test_the_cursor_at_a_spans_edges():
    document = Document("a `b` c\n; d", kind="commit", comment=";")
    found = map(document.is_prose, range(len(document.text) + 1))
    assert "".join("p" if prose else "-" for prose in found) == "ppp---ppp---"


@pytest.mark.parametrize("line", ["- an item", "  - an item", "| a | b |", "Words.", "A" * 5000])
def test_a_long_block_is_prose_to_its_end(line):
    text = "- First\n" + f"{line}\n" * (8000 // len(line) + 1)
    assert words(Document(text, kind="markdown").prose) == words(text)


@pytest.mark.parametrize("kind", ["text", "markdown", "rst", "org", "latex", "mail", "commit"])
def test_edits_give_what_a_fresh_reading_gives(kind):
    samples = [text for each, text in MARKED if each == kind]
    samples += [text for name, text in FILES if kind_of(PurePosixPath(name)) == kind]
    pieces = [*re.findall(r"\n+|.+", unmarked("\n\n".join(samples))), "word " * 60, "`", "- "]
    rng, document = random.Random(1), Document(kind=kind)
    for _ in range(250):
        start = rng.randint(0, len(document.text))
        end = min(start + rng.choice([0, 0, 3, 30]), len(document.text))
        document.replace(start, end, rng.choice(pieces) + rng.choice(["", "\n\n"]))
        if rng.random() < 0.4:
            fresh, whole = Document(document.text, kind=kind), (0, len(document.text))
            assert len(document.prose) == len(document.text)
            assert document.prose == fresh.prose
            assert document.non_prose(*whole) == fresh.non_prose(*whole)


def test_an_edit_closes_a_construct_above_many_unclosed_ones():
    document = Document("<!-- a\n\n" + "Run <code>it\n\n" * 9 + "Last ", kind="markdown")
    assert "Last" in document.prose
    document.replace(len(document.text), len(document.text), "-->")
    assert not document.prose.strip()


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("markdown", "Take $\\frac{a}{b}$ of it."),
        ("rst", ".. code-block:: python\n\n   import numpy"),
        ("latex", "\\iffalse\nNobody reads this.\n\\fi"),
        ("org", "* COMMENT Plans\nNobody reads this.\n* TODO :next:"),
    ],
)
def test_what_is_typed_outside_prose_is_not_learned(kind, code):
    document = Document(kind=kind)
    for cursor, key in enumerate(f"{code}\n\nSee you tomorrow.\n"):
        document.replace(cursor, cursor, key, typed=True)
        document.is_prose(cursor + 1)
    assert document.take_unlearned() == "See you tomorrow."
