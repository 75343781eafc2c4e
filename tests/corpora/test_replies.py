"""Model-written replies, in the shapes that mail programs give them."""

import pytest

HEAD = "From: z@example.org\nSubject: {}\nContent-Type: text/{}; charset=utf-8\n\n"
BO = "Bo Ek <bo@example.org>"
ESCAPED = "Bo Ek &lt;bo@example.org&gt;"
ATTRIBUTIONS = [
    f"On Mon, Feb 5, 2024 at 9:15 AM {BO} wrote:",
    "On Mon, Feb 5, 2024 at 9:15 AM Bo Ek <\nbo@example.org> wrote:",
    "On Feb 5, 2024, at 9:15 AM, Bo Ek <\nbo@example.org>\nwrote:",
    "On 05/02/2024 09:15, Bo Ek wrote:",
    "On 5/2/24 09:15, Bo Ek wrote:",
    "At 2/5/2024 09:15 AM, you wrote:",
    f"---- On Mon, 05 Feb 2024 09:15:00 +0100 {BO} wrote ---",
    f"--- On Mon, 2/5/24, {BO} wrote:",
    f"{BO} writes:",
    f"* {BO} [2024-02-05 09:15]:",
    f"2024-02-05 9:15 GMT+01:00 {BO}:",
    f"Am 05.02.2024 um 09:15 schrieb {BO}:",
    f"{BO} schrieb am Mo., 5. Feb. 2024 um\n09:15 Uhr:",
    f"Le lun. 5 févr. 2024 à 09:15, {BO} a\nécrit\xa0:",
    "El lun, 5 feb 2024 a las 9:15, Bo Ek (<bo@example.org>)\nescribió:",
    f"Em seg., 5 de fev. de 2024 às 09:15, {BO} escreveu:",
    f"Op 5 feb. 2024 om 09:15 heeft {BO} het volgende geschreven:",
    "W dniu 5.02.2024 o 09:15, Bo Ek napisał(a):",
    f"пн, 5 февр. 2024 г. в 09:15, {BO}:",
    f"Vào Th 2, 5 thg 2, 2024 vào lúc 09:15 {BO} đã viết:",
    f"在 2024年2月5日，09:15，{BO} 写道：",
    f"2024年2月5日(月) 9:15 {BO}:",
    f"2024년 2월 5일 (월) 오전 9:15, {BO}님이 작성:",
]
HEADERS = [
    f"From: {BO}\nSent: Monday, February 5, 2024 9:15 AM\nTo: Z\nSubject: Lunch",
    "  *From:* Bo Ek [mailto:\n  bo@example.org]\n  *Sent:* Monday\n  *To:* Z",
    "Date: Mon, 5 Feb 2024 09:15:00 +0100\nFrom: bo@example.org\nTo: z@example.org",
    "Subject: Lunch\nFrom: bo@example.org\nTo: z@example.org",
    "Fra: bo@example.org\nSendt: 5. februar 2024 09:15\nTil: Z\nEmne: Lunch",
    "От: Bo Ek\nОтправлено: понедельник, 5 февраля 2024 г. 9:15\nКому: Z\nТема: Обед",
    f"Lähettäjä: {BO}\nLähetetty: 5. helmikuuta 2024 9.15\nVastaanottaja: Z\nAihe: Lounas",
    f"보낸 사람: {BO}\n보낸 날짜: 2024년 2월 5일 월요일 오전 9:15\n받는 사람: Z\n제목: 점심",
    "-----Ursprüngliche Nachricht-----",
    "----- Reply message -----",
    "-------- Message transféré --------",
    "------------------ 原始邮件 ------------------",
    f"Anfang der weitergeleiteten Nachricht:\n\nVon: {BO}\nBetreff: Essen",
]
WROTE = f"On Monday, February 5, 2024, 9:15 AM, {ESCAPED} wrote:"
HTML = [
    f'<div class="yahoo_quoted"><div>{WROTE}</div><div>Theirs.</div></div>',
    '<div id=ydp1yahoo_quoted_2 class="ydp1yahoo_quoted"><div>Theirs.</div></div>',
    f'<div class="gmail_quote"><div>{WROTE}<br></div><blockquote>Theirs.</blockquote></div>',
    f'<blockquote type="cite">{WROTE}<br></blockquote><blockquote type="cite">Theirs.</blockquote>',
    '<div class="moz-cite-prefix">On 5/2/24 09:15, Bo wrote:</div><blockquote><pre>Theirs.</pre>',
    '<hr><div id="divRplyFwdMsg"><b>Kimden:</b> Bo</div><div>Theirs.</div>',
    '<span id="OLK_SRC_BODY_SECTION"><div>Theirs.</div></span>',
    f"<p><b>From:</b> {ESCAPED}<br><b>Sent:</b> Monday<br><b>To:</b> Z</p><p>Theirs.</p>",
    f"<div>---- On Mon, 05 Feb 2024 09:15:00 +0100 <b>{ESCAPED}</b> wrote ---</div><p>Theirs.</p>",
]
OWN = [
    "In 1851 Melville wrote:",
    "This is what the auditor wrote:",
    "The figures for 5 May 2024 are these:",
    f"Please write to {BO}:",
    "On 3 May 2024 we met at 10:30.\nAfterwards Bo wrote:",
    "--- Agenda ---",
    "From: London\nTo: Paris\nDate: 5 May 2024",
    "Date: 5 May 2024, 10:30\nPlace: Room 4\nHost: Bo",
    "Warning: the lift is out of order.",
    "Best regards,\nZoë",
    "- one\n- two",
    "______________________________",
]


@pytest.fixture
def read(save, paragraphs):
    def read(body, kind="plain", subject="Lunch", **options):
        return paragraphs(save("a.eml", HEAD.format(subject, kind) + body), **options)

    return read


@pytest.mark.parametrize("above", ATTRIBUTIONS + HEADERS)
def test_a_quotation_with_no_marks_is_left_out(read, above):
    found = read(f"Mine.\n\n{above}\n\nTheirs.\n")
    assert found[0] == "Mine."
    assert not [each for each in found if "Theirs" in each or "Bo" in each]


@pytest.mark.parametrize("above", ATTRIBUTIONS)
def test_answers_between_quoted_lines_are_kept(read, above):
    body = f"Mine.\n{above}\n> Theirs.\n\nYes.\n\n> More.\nNo."
    assert read(body) == ["Mine.", "Yes.", "No."]


@pytest.mark.parametrize("quotation", HTML)
def test_a_quotation_in_html_is_left_out(read, quotation):
    assert read(f"<div>Mine.</div>{quotation}", "html") == ["Mine."]


def test_an_answer_below_a_quotation_in_html_is_kept(read):
    body = f"<div>{WROTE}</div><blockquote>A<blockquote>B</blockquote>C</blockquote><p>Mine.</p>"
    assert read(body, "html") == ["Mine."]


@pytest.mark.parametrize("lines", OWN)
def test_the_senders_own_lines_are_not_taken_for_a_quotation(read, lines):
    assert read(f"Mine.\n\n{lines}\n\nMine too.") == ["Mine.", lines, "Mine too."]
