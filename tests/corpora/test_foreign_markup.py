import pytest

from foretype_corpora import CorpusError

HEAD = "From: z@example.org\nContent-Type: text/{}; charset=utf-8\n\n"


@pytest.mark.parametrize(
    "header",
    [
        "_" * 32 + "\nОт: Bo\nОтправлено: 1 февраля 2024 г. 9:15\nКому: Z\nТема: x",
        "Da: Bo <b@example.org>\nInviato: giovedì 1 febbraio 2024 09:15\nA: Z\nOggetto: x",
        "-----Oorspronkelijk bericht-----\nVan: Bo\nVerzonden: 1-2-2024 9:15\nAan: Z\nCC: Cy",
        "发件人：Bo <b@example.org>\n发送时间：2024年2月1日 9:15\n收件人：Z\n主题：x",
    ],
)
def test_a_mail_quoted_under_its_header_is_left_out_in_any_language(save, paragraphs, header):
    mail = f"{HEAD.format('plain')}Mine.\n\n{header}\n\nTheirs.\n"
    assert paragraphs(save("a.eml", mail)) == ["Mine."]


def test_an_invitation_is_no_quoted_header(save, paragraphs):
    body = "Ask: bo@example.org\nWhen: 1 May 2024, 9:15\nWhere: here\nWhat: lunch\n\nDo come."
    assert paragraphs(save("a.eml", HEAD.format("plain") + body))[-1] == "Do come."


def test_the_line_above_a_quotation_in_html_is_left_out(save, paragraphs):
    above = "Il giorno 1 feb 2024 alle 09:15 Bo &lt;b@example.org&gt; ha scritto:"
    body = f"<div>Mine.</div><div>{above}</div><blockquote>Theirs.</blockquote>"
    assert paragraphs(save("a.eml", HEAD.format("html") + body)) == ["Mine."]


def test_a_notes_apps_links_give_their_words(save, paragraphs):
    note = "> [!note] I met [[Ann Lee|Ann]] in [[Oslo]].![[fjord.png]]"
    assert paragraphs(save("a.md", note)) == ["I met Ann in Oslo."]


@pytest.mark.parametrize("name", ["a.ipynb", "a.sbv"])
def test_a_notebook_or_timed_captions_are_refused_by_name(save, paragraphs, name):
    with pytest.raises(CorpusError, match=f"can't read {name[1:]} files"):
        paragraphs(save(name, "{}"))
