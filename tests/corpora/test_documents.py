import base64
import io
import random
import sys
import zipfile

import pytest

from foretype_corpora import CorpusError, open_corpus

PROSE = ["The plan", "The café is very good, I think.", "We left at noon."]
LIBRARIES = {
    "tex": "pylatexenc",
    "pdf": "pypdf",
    "srt": "srt",
    "vtt": "webvtt",
}
ODF = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def epub(**more):
    page = 'media-type="application/xhtml+xml"'
    package = f"""<package xmlns="http://www.idpf.org/2007/opf"><manifest>
    <item id="n" href="nav.html" properties="nav" {page}/><item id="b" href="a.html" {page}/>
    <item id="a" href="../z%20z.html" {page}/></manifest>
    <spine><itemref idref="n"/><itemref idref="a"/><itemref idref="b"/></spine></package>"""
    container = '<container><rootfiles><rootfile full-path="O/p.opf"/></rootfiles></container>'
    return zipped(
        {
            "META-INF/container.xml": container,
            "O/p.opf": package,
            "O/nav.html": "<p>Contents</p>",
            "O/a.html": f"<title/><p>{PROSE[2]}</p>",
            "z z.html": f"<h1>{PROSE[0]}</h1><p>{PROSE[1]}</p>",
            **more,
        }
    )


def opendocument(body, doctype=""):
    content = f"""{doctype}<o:document-content xmlns:o="{ODF}:office:1.0" xmlns:t="{ODF}:text:1.0">
    <o:body><o:text>{body}</o:text></o:body></o:document-content>"""
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def pdf(*pages):
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        drawn = (
            "BT /F 12 Tf 14 TL 72 720 Td " + "".join(f"({line}) Tj T* " for line in lines) + "ET"
        )
        objects.append(
            f"<</Type/Page/Parent 2 0 R/Resources{font}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    stored, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(stored):010} 00000 n \n"
        stored += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(stored)}\n%%EOF"
    return (stored + table + trailer).encode("cp1252")


SAMPLES = {
    "epub": epub(),
    "odt": opendocument(
        "<t:tracked-changes><t:deletion><t:p>Gone.</t:p></t:deletion></t:tracked-changes>"
        "<t:h>The plan</t:h><t:p>The café is<t:s/><t:span>ve</t:span>ry good,<o:annotation>"
        "<t:p>A comment.</t:p></o:annotation> I think.<t:note><t:note-citation>1</t:note-citation>"
        "<t:note-body><t:p>We left at noon.</t:p></t:note-body></t:note></t:p>"
    ),
    "pdf": pdf(
        ["Report, page 1", PROSE[0], "The café is very", "1"],
        ["Report, page 2", "good, I think.", PROSE[2], "2"],
    ),
    "tex": r"""\documentclass{article}\usepackage{amsmath}
\begin{document}\maketitle
\section*{The plan}\label{sec:plan} % a comment with \begin{verbatim}
The caf\'e is \emph{ve%
  ry} \href{https://example.com/a%20b}{good}~\citep[p.~3]{key}, I think.\footnote{We left at noon.}
\input{secret.txt}
\begin{equation} x^2 \end{equation}
\begin{lstlisting}
if (a) { $
\end{lstlisting}
\end{document}
Left over.""",
    "rst": """The plan
========

.. a comment
.. include:: secret.txt
.. raw:: html
   :file: secret.txt
.. csv-table::
   :file: secret.txt
.. toctree::

   intro

The :term:`café` is *very* `good <https://example.com>`_, I think.

.. code-block:: python
   :emphasize-lines: 1

   x = 1

.. versionadded:: 2.0

   We left at :ref:`noon <times>`.
""",
    "org": """#+STARTUP: indent
#+INCLUDE: "secret.txt"
* TODO [#A] The plan [1/2] :work:
  SCHEDULED: <2024-02-01 Thu>
  :PROPERTIES:
  :ID: 12
  :END:
# a comment
The café is /very/ [[https://example.com][good]], I think.[fn:1]
#+begin_src python
x = 1
#+end_src
- [X] We left at *noon*. <2024-02-01 Thu>
""",
    "srt": """1
00:00:01,000 --> 00:00:02,000
{\\an8}The plan

2
00:00:09,000 --> 00:00:10,000
[door closes]
The café is <i>very</i>

3
00:00:10,000 --> 00:00:12,000
good, I think.
- We left at noon.
""",
    "vtt": """WEBVTT
Kind: captions

NOTE a comment

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.000 align:start
\x20
<v Ann>The plan

00:09.000 --> 00:10.000
The caf&#233; is<00:09.500><c> very</c>

00:10.000 --> 00:12.000
The café is very
good, I think.
&gt;&gt; We left at noon.
""",
}


def needs_library(kind):
    if kind in LIBRARIES:
        pytest.importorskip(LIBRARIES[kind], reason="needs the documents extra")


@pytest.mark.parametrize("kind", SAMPLES)
def test_each_type_gives_its_prose_and_opens_no_other_file(save, paragraphs, monkeypatch, kind):
    needs_library(kind)
    monkeypatch.chdir(save("secret.txt", "Secret words.").parent)
    names = [f"a.{kind}"] if kind in ("rst", "org") else [f"a.{kind}", "nameless"]
    for name in names:
        assert [" ".join(text.split()) for text in paragraphs(save(name, SAMPLES[kind]))] == PROSE


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_file_cut_short_gives_text_or_a_short_error(save, paragraphs, capsys, kind):
    needs_library(kind)
    errors = []
    for end in range(0, len(SAMPLES[kind]), 17):
        try:
            assert paragraphs(save(f"a.{kind}", SAMPLES[kind][:end]))
        except CorpusError as error:
            errors.append(str(error))
    assert all(error.startswith("a.") and "\n" not in error for error in errors)
    assert capsys.readouterr().err == ""


def test_a_missing_extra_is_named_with_its_command(save, paragraphs, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    monkeypatch.delitem(sys.modules, "foretype_corpora.formats.pdf", raising=False)
    with pytest.raises(CorpusError, match=r'a.pdf: .* pip install "\.\[documents\]"'):
        paragraphs(save("a.pdf", SAMPLES["pdf"]))


def test_an_xml_entity_is_not_followed(save, paragraphs):
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{save("secret.txt", "Secret.").as_uri()}">]>'
    with pytest.raises(CorpusError, match="damaged"):
        paragraphs(save("a.odt", opendocument("<t:p>&e;</t:p>", doctype)))


def test_a_locked_book_and_a_scan_are_refused(save, paragraphs):
    lock = {"META-INF/encryption.xml": '<a><CipherReference URI="O/a.html"/></a>'}
    with pytest.raises(CorpusError, match="DRM"):
        paragraphs(save("a.epub", epub(**lock)))
    needs_library("pdf")
    with pytest.raises(CorpusError, match="OCR"):
        paragraphs(save("a.pdf", pdf([])))


@pytest.mark.parametrize("tag", ["select", "script", "style", "title", "pre", "textarea", "!--"])
@pytest.mark.parametrize("before", ["", "Use a "])
def test_a_tag_that_markdown_only_mentions_hides_nothing(save, paragraphs, tag, before):
    text = f"{before}<{tag}> is fine.\n\nIt *goes* on.\n\n<script>\nlet a;\n\n</script>\n\nThe end."
    assert paragraphs(save("a.md", text)) == [
        f"{before}<{tag}> is fine.",
        "It goes on.",
        "The end.",
    ]


@pytest.mark.parametrize(
    ("opening", "kept"),
    [
        ("---\n\nIt began.\n\n---", ["It began."]),
        ("---\nNote: it began.\n\n---", ["Note: it began."]),
        ("---\n\n# A start\n\n- An item\n\n---", ["A start", "An item"]),
        ("---\nIt began.", ["It began."]),
        ("---\ntitle: It began.\ntags:\n  - a\n\n# a comment\n---", []),
        ('+++\ntitle = "It began."\n+++', []),
    ],
)
def test_front_matter_goes_but_prose_after_a_rule_stays(save, paragraphs, opening, kept):
    assert paragraphs(save("a.md", f"{opening}\n\nThe end.")) == [*kept, "The end."]


def test_a_deep_list_is_read_to_its_end(save, paragraphs):
    items = "".join(f"{'  ' * depth}- Item {depth}\n" for depth in range(12))
    assert paragraphs(save("a.md", f"{items}\nEnd")) == [*(f"Item {n}" for n in range(12)), "End"]


@pytest.mark.parametrize("stars", ["*END*THE", "*END THE"])
@pytest.mark.parametrize(
    "end", ["End of The Project Gutenberg Etext of Tales", "End of this Etext"]
)
def test_gutenbergs_header_of_the_1990s_goes(save, stars, end):
    licence = f"Legal words.\n{stars} SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*"
    book = f"The Project Gutenberg Etext of Tales\n\n{licence}\n\nOnce.\n\n{end}\n"
    assert "".join(open_corpus(save("a.txt", book)).texts()).strip() == "Once."
    licence_last = f"Once.\n\nEnd of the Project Gutenberg Etext\n\n{licence}\n"
    assert "Once." in "".join(open_corpus(save("a.txt", licence_last)).texts())


def test_a_footnote_that_nothing_refers_to_is_kept(save, paragraphs):
    text = "It began.[^1]\n\n[^1]: One note.\n[^2]: Another."
    assert paragraphs(save("a.md", text)) == ["It began.", "One note.", "Another."]


def test_a_line_that_is_said_twice_is_kept_twice(save, paragraphs):
    needs_library("srt")
    cues = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n + 1},000\nNo.\n\n" for n in (1, 2))
    assert paragraphs(save("a.srt", cues)) == ["No.\nNo."]


def test_a_books_ruby_is_not_read_into_its_words(save, paragraphs):
    page = "<p><ruby>漢字<rp>(</rp><rt>かんじ</rt><rp>)</rp></ruby>です。</p>"
    assert paragraphs(save("a.epub", epub(**{"O/a.html": page})))[-1] == "漢字です。"


def test_a_pdf_that_only_restricts_editing_is_read(save, paragraphs):
    pypdf = pytest.importorskip("pypdf", reason="needs the documents extra")
    for name, password in (("open.pdf", ""), ("locked.pdf", "needed")):
        writer, stored = pypdf.PdfWriter(clone_from=io.BytesIO(pdf([PROSE[2]]))), io.BytesIO()
        writer.encrypt(password, "owner", algorithm="AES-256")
        writer.write(stored)
        path = save(name, stored.getvalue())
    assert paragraphs(path.with_name("open.pdf")) == [PROSE[2]]
    with pytest.raises(CorpusError, match="without a password"):
        paragraphs(path)


def test_data_in_restructuredtext_is_left_out(save, paragraphs):
    data = base64.b64encode(random.Random(1).randbytes(150_000)).decode()
    assert paragraphs(save("a.rst", f"Before.\n\n{data}\n\nAfter.")) == ["Before.", "After."]
    assert paragraphs(save("a.rst", "*a " * 50_000)) == [("*a " * 50_000).strip()]


def test_restructuredtexts_tables_references_and_quotations(save, paragraphs):
    text = "See Python_ and **more**.\n\n..\n\n  Quoted.\n\n+---+---+\n| a | b |\n+---+---+\n"
    assert paragraphs(save("a.rst", text)) == ["See Python and more.", "Quoted.", "a", "b"]


def test_a_link_by_its_label_alone_gives_its_words(save, paragraphs):
    assert paragraphs(save("a.md", "Use [Python] [sic].\n\n[python]: a.md")) == [
        "Use Python [sic]."
    ]
