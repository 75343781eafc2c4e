import mailbox
from email.message import EmailMessage
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest

from foretype_corpora import CorpusError, open_corpus, texts_of

ZOE = "Zoë Lee <Zoe@example.com>"


def mail(sender, body):
    message = EmailMessage()
    message["From"] = sender
    message.set_content(f"{body}\n\n> Quoted words.\n", cte="base64")
    return message


def test_a_maildir_gives_its_bodies_and_those_of_its_folders(tmp_path, save, paragraphs):
    box = mailbox.Maildir(tmp_path / "Mail")
    box.add_folder("Sent").add(mail(ZOE, "Sent words."))
    save("Mail/cur/1700000000.M1P2.example.org:2,S", bytes(mail("bo@example.com", "Read words.")))
    save("Mail/new/1700000001.M1P2.example.org", bytes(mail(ZOE, "New words.")))
    save("Mail/tmp/1700000002.M1P2.host", "Half a mail")
    save("Mail/dovecot-uidlist", "3 V1700000000 N4")
    save("Mail/.Sent/dovecot-keywords", "0 Junk")
    assert paragraphs(tmp_path / "Mail") == ["Sent words.", "Read words.", "New words."]
    for author in ("zoë lee", "zoe@example.com", ZOE):
        assert paragraphs(tmp_path / "Mail", own=True, author=author) == [
            "Sent words.",
            "New words.",
        ]
    with pytest.raises(CorpusError, match=r"'Zoë Lee <zoe@example.com>' \(2\), 'bo@example.com'"):
        paragraphs(tmp_path / "Mail", own=True)


@pytest.mark.parametrize(
    "start",
    [
        b"",
        b"From - Mon Jan 01 10:00:00 2024\r\n",
        b"From \r\n",
        b"From 17@xxx Mon Jan 01 10:00:00 +0000 2024\n",
        b"Received: from a\n\tby b\n" * 200,
    ],
)
def test_mail_with_no_suffix_is_recognised(save, paragraphs, start):
    assert paragraphs(save("INBOX", start + bytes(mail(ZOE, "Words."))), own=True) == ["Words."]


def test_authors_are_judged_over_all_the_sources(save):
    paths = [save("a.eml", bytes(mail(ZOE, "Mine."))), save("b.eml", bytes(mail("b@c.de", "No.")))]
    with pytest.raises(CorpusError, match=r"a\.eml, b\.eml: The messages have 2 authors"):
        next(texts_of([open_corpus(path, own=True) for path in paths]))
    assert list(texts_of([open_corpus(path, author=ZOE) for path in paths])) == ["Mine."]


def test_apple_mails_length_and_flags_are_not_text(save, paragraphs):
    stored = b"From: bo@example.com\n\nWords.\n"
    assert paragraphs(save("1.emlx", b"%d  \n%b<plist/>" % (len(stored), stored))) == ["Words."]


@pytest.mark.parametrize("kind", ["plain", "html"])
def test_text_after_an_inline_picture_is_kept(save, paragraphs, kind):
    patch, rest = MIMEText("diff --git"), MIMEText("Last.", kind)
    patch.add_header("Content-Disposition", "inline", filename="a.patch")
    rest.add_header("Content-Disposition", "attachment", filename="ATT00001.txt")
    parts = [MIMEText("Before.", kind), MIMEImage(b"x", "png"), MIMEText("After."), patch, rest]
    message = MIMEMultipart(_subparts=parts)
    assert paragraphs(save("a.eml", bytes(message))) == ["Before.", "After.", "Last."]


def test_an_empty_plain_part_gives_way_to_html(save, paragraphs):
    related = MIMEMultipart("related", _subparts=[MIMEText("<p>Words.</p>", "html")])
    message = MIMEMultipart("alternative", _subparts=[MIMEText(" \n"), related])
    assert paragraphs(save("a.eml", bytes(message))) == ["Words."]


@pytest.mark.parametrize(
    ("options", "body", "text"),
    [
        ("", "One long \r\nline.\r\n From here.\r\n-- \r\nAnn", "One long line.\nFrom here."),
        ("; DelSp=Yes", "A repre \nsentative  \ncame.", "A representative came."),
        ("", "> Old \n> words \nIt is \n > 5.\n >_< Oh.", "It is > 5.\n>_< Oh."),
    ],
)
def test_flowed_lines_are_joined(save, paragraphs, options, body, text):
    stored = f"Content-Type: text/plain; format=flowed{options}\n\n{body}"
    assert paragraphs(save("a.eml", stored)) == [text]
