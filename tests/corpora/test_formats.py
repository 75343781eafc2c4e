import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile
from email.message import EmailMessage

import pytest

from foretype_corpora import CorpusError
from foretype_corpora.formats import item as limits

PROSE = ["The café is open, I think.", "We left at noon."]
PLAIN = "\n\n".join(PROSE).encode()
CSV = f'id,text\n1,"{PROSE[0]}"\n2,{PROSE[1]}\n'.encode()
MARKDOWN = """---
title: Notes
---
# The *café* is [open](https://example.com/a), I think.[^1]

```python
code = 1
```

    indented code

![a picture](cat.png) <!-- a comment -->

- [x] We left `now()` at **noon**. https://example.com/b

[^1]: https://example.com/c
"""
HTML = """<!DOCTYPE html><title>Page</title><style>p {}</style><script>let a = "<p>";</script>
<nav><ul><li>Home</ul></nav><p>The caf&eacute; is
<b>op</b>en, I think.<pre><code>x = 1</code></pre><table><td>We&nbsp;left at noon.</table>"""


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(name, content):
    buffer, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def docx(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": document})


def mail(body, **options):
    message = EmailMessage()
    message["Subject"] = "Not this"
    message.set_content(body, **options)
    return message


def mbox(*mails):
    return b"".join(b"From a@example.com Mon Jan  1 10:00:00 2024\n%b\n" % bytes(m) for m in mails)


SAMPLES = {
    "a.md": MARKDOWN.encode(),
    "A.HTML": HTML.encode(),
    "a.docx": docx(
        "<w:p><w:r><w:t>The café is op</w:t></w:r><w:del><w:r><w:delText>no</w:delText></w:r>"
        "</w:del><w:ins><w:r><w:t>en, I think.</w:t></w:r></w:ins></w:p>"
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>We left at noon.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    ),
    "a.eml": bytes(mail(PLAIN.decode(), charset="iso-8859-15", cte="quoted-printable")),
    "html.eml": bytes(mail(HTML + "<blockquote>Old</blockquote>", subtype="html", cte="base64")),
    "a.mbox": mbox(*map(mail, PROSE)),
    "cr.mbox": mbox(*map(mail, PROSE)).replace(b"\n", b"\r"),
    "Sent": mbox(*map(mail, PROSE)),
    "a.csv": CSV,
    "a.jsonl": f'{{"text": "{PROSE[0]}"}}\n\n{{"text": "{PROSE[1]}"}}\n'.encode(),
    "a.txt.gz": gzip.compress(PLAIN),
    "a.bz2": bz2.compress(PLAIN),
    "a.md.xz": lzma.compress(MARKDOWN.encode()),
    "A.CSV.GZ": gzip.compress(CSV),
    "a.zip": zipped({"b.txt": PROSE[1], "a/a.md": PROSE[0], "__MACOSX/b.txt": "No", "c.png": "No"}),
    "nested.zip": zipped({"a.csv.gz": gzip.compress(CSV)}),
    "a.tar.gz": tarred("./a.csv", CSV),
    "a.tgz": tarred("a.txt", PLAIN),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_file_type_gives_the_same_prose(save, paragraphs, name):
    assert paragraphs(save(name, SAMPLES[name])) == PROSE


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_text_or_a_short_error(save, paragraphs, name):
    rng = random.Random(name)
    errors = []
    for attempt in range(40):
        data = bytearray(SAMPLES[name])
        if attempt % 4:
            data[rng.randrange(len(data))] = rng.randrange(256)
        else:
            del data[rng.randrange(len(data)) :]
        try:
            assert paragraphs(save(name, bytes(data)))
        except CorpusError as error:
            errors.append(str(error))
    assert all(error.startswith(name) and "\n" not in error for error in errors)


@pytest.mark.parametrize("name", ["a.txt.gz", "a.bz2", "a.md.xz", "a.zip", "a.docx", "a.tgz"])
def test_half_an_archive_is_an_error(save, paragraphs, name):
    with pytest.raises(CorpusError, match="damaged"):
        paragraphs(save(name, SAMPLES[name][: len(SAMPLES[name]) // 2]))


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.gz", gzip.compress), ("a.zip", lambda data: zipped({"a": data})), ("a.docx", docx)],
)
def test_an_archive_that_expands_too_far_is_refused(save, paragraphs, monkeypatch, name, pack):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 1000)
    with pytest.raises(CorpusError, match="expands past"):
        paragraphs(save(name, pack(b"a" * 1_000_000)))


def test_endless_nesting_is_refused(save, paragraphs):
    data = PLAIN
    for _ in range(5):
        data = gzip.compress(data)
    with pytest.raises(CorpusError, match="nested"):
        paragraphs(save("a.gz", data))


def test_a_page_is_read_in_the_encoding_it_declares(save, paragraphs):
    page = '<meta charset="windows-1251"><p>Привет, мир'.encode("cp1251")
    assert paragraphs(save("a.html", page)) == ["Привет, мир"]


@pytest.mark.parametrize(
    "tail",
    [
        "On Mon, 1 Jan 2024 at 10:00, Bo <\nbo@example.com> wrote:\n\n> Old\n> words",
        "Am 01.01.2024 um 10:00 schrieb Bo:\n> Alt",
        "-- \nAnn Lee\n555 0100",
        "-----Original Message-----\nOld words",
        "________________________________\nFrom: Bo\nSent: Monday\n\nOld words",
        "---------- Forwarded message ---------\nOld words",
        "Sent from my iPhone",
    ],
)
def test_a_mail_keeps_only_the_senders_words(save, paragraphs, tail):
    message = mail(f"> A question?\nAn answer.\n\n{tail}\n")
    message.add_alternative("<p>An answer.</p>", subtype="html")
    message.add_attachment("Attached words.", filename="a.txt")
    message.add_attachment(mail("Someone else's words."))
    assert paragraphs(save("a.eml", bytes(message))) == ["An answer."]


def test_a_mailbox_keeps_lines_that_start_with_from_and_reports_bad_mails(save, paragraphs):
    unreadable = b"Content-Type: text/plain\n\n\0\0\0\0"
    notes = []
    path = save("a.mbox", mbox(mail(">From now on.\n\nFrom here too."), unreadable))
    assert paragraphs(path, report=notes.append) == ["From now on.", "From here too."]
    assert notes[0].unread
    [note] = map(str, notes)
    assert note.startswith("a.mbox: Passed over 1 of 2 mails: Binary data")


def test_a_page_with_broken_tags_keeps_its_text(save, paragraphs):
    page = "<p>One<![odd]><![if !IE]> two<![endif]><p>Three <a <a"
    assert paragraphs(save("a.html", page)) == ["One two", "Three <a <a"]
