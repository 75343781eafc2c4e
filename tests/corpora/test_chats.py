import json
import zipfile

import pytest

from foretype_corpora import CorpusError, open_corpus
from foretype_corpora.formats import plain

ANN = ["See you at the café: 5 & up.", "The rent is never paid."]
BO = "I will be late."
ALL = [ANN[0], BO, ANN[1]]


def twice_encoded(text):
    return text.encode().decode("latin-1")


def telegram(name, text, **more):
    return {"type": "message", "from": name, "from_id": f"user{len(name)}", "text": text, **more}


def slack(user, text, **more):
    return {"type": "message", "user": user, "ts": "1706778900.1", "text": text, **more}


def discord(name, content, kind="Default"):
    author = {"id": len(name), "name": name, "isBot": name == "Clyde"}
    return {"type": kind, "timestamp": "2024-02-01", "content": content, "author": author}


def messenger(name, text, **more):
    return {
        "sender_name": twice_encoded(name),
        "timestamp_ms": 1,
        "content": twice_encoded(text),
        **more,
    }


def telegram_page(name, text):
    sender = f'<div class="from_name">\n{name}\n</div>' if name else ""
    return f'<div class="message default clearfix" id="message1">{sender}{text}</div>'


TELEGRAM = {
    "name": "Flat",
    "messages": [
        {"type": "service", "actor": "Bo", "action": "create_group", "text": ""},
        telegram("Zoë", [ANN[0] + " ", {"type": "link", "text": "example.com"}]),
        telegram("Bo", BO),
        telegram("Zoë", "Other people's words.", forwarded_from="Cy"),
        telegram("Zoë", ["The rent is ", {"type": "bold", "text": "never"}, " paid."]),
    ],
}
EXPORTS = {
    "WhatsApp on an iPhone": {
        "_chat.txt": "[01.02.24, 09:14:00] Flat: \u200eMessages are end-to-end encrypted.\r\n"
        f"[01.02.24, 09:15:00] Zoë: {ANN[0]}\r\n[01.02.24, 09:15:10] ~\u202fBo: {BO}\r\n"
        "\u200e[01.02.24, 09:16:00] Zoë: lease.txt \u200e<attached: 0012-lease.txt>\r\n"
        "\u200e[01.02.24, 09:16:00] Zoë: \u200eBild weggelassen\r\n"
        "[01.02.24, 09:17:00] Zoë: The rent is *never* paid. \u200e<This message was edited>\r\n",
        "0012-lease.txt": "The tenant shall pay.",
    },
    "WhatsApp on Android": {
        "WhatsApp Chat with Flat.txt": '2/1/24, 9:14\u202fAM - Cy renamed it "Flat: new"\n'
        f"2/1/24, 9:15\u202fAM - Zoë: {ANN[0]}\n2/1/24, 9:15\u202fAM - Bo: {BO}\n"
        "2/1/24, 9:16\u202fAM - Zoë: <Media omitted>\n"
        "2/1/24, 9:16\u202fAM - Zoë: \u200elease.txt (file attached)\nlease.txt\n"
        "2/1/24, 9:17\u202fAM - Zoë: The rent is _never_ paid.\n",
        "lease.txt": "The tenant shall pay.",
    },
    "Telegram": {"result.json": TELEGRAM, "files/lease.txt": "The tenant shall pay."},
    "a Telegram account": {"result.json": {"about": "All.", "chats": {"list": [TELEGRAM]}}},
    "Telegram in HTML": {
        "messages.html": '<div class="page_wrap">'
        + telegram_page("Zoë", '<div class="text">See you at the café: 5 &amp; up.</div>')
        + telegram_page("Bo", f'<div class="text">{BO}</div>')
        + telegram_page("Zoë", '<div class="forwarded body"><div class="text">No.</div></div>')
        + telegram_page("", '<div class="text">The rent is <strong>never</strong> paid.</div>'),
        "css/style.css": "body { margin: 0 }",
    },
    "Slack": {
        "channels.json": [{"name": "general", "purpose": {"value": "All of the talk."}}],
        "general/2024-02-01.json": [
            slack("U2", "<@U2> has joined the channel", subtype="channel_join"),
            slack("U1", "<@U012AB> See you at <https://example.com|the café>: 5 &amp; up. :tada:"),
            slack("U2", f"&gt; Quoted words.\n{BO} ```rm x```"),
            slack("U1", "The rent is *never* paid. <!here>"),
        ],
        "users.json": [
            {"id": key, "team_id": "T1", "name": "x", "profile": {"real_name": name}}
            for key, name in [("U1", "Zoë"), ("U2", "Bo")]
        ],
    },
    "Discord": {
        "general.json": {
            "guild": {"name": "Flat"},
            "messages": [
                discord("Zoë", f"<@!123> {ANN[0]} <:wave:456>"),
                discord("Bo", BO, "Reply"),
                discord("Zoë", "Pinned a message.", "ChannelPinnedMessage"),
                discord("Clyde", "A bot's words."),
                discord("Zoë", "The rent is **never** paid."),
            ],
        }
    },
    "Discord in CSV": {
        "general.csv": "AuthorID,Author,Date,Content,Attachments,Reactions\n"
        f"1,Zoë,2024,{ANN[0]},,\n2,Bo,2024,{BO},,\n1,Zoë,2024,The rent is ||never|| paid.,,\n"
    },
    "Messenger": {
        "your_facebook_activity/messages/inbox/bo_1/message_1.json": {
            "participants": [{"name": "Bo"}],
            "messages": [
                messenger("Zoë", ANN[0]),
                messenger("Bo", BO),
                messenger("Zoë", "Reacted 👍 to your message "),
                messenger("Zoë", "The call ended.", call_duration=3),
                messenger("Zoë", ANN[1]),
            ],
        },
        "your_facebook_activity/messages/inbox/bo_1/files/lease.txt": "The tenant shall pay.",
        "ads_information/ads.json": [{"title": "Buy a new kettle."}],
    },
}
TWEETS = ["@bo @cy See you at the café: 5 &amp; up. https://t.co/a1", "RT @bo: Not mine.", ANN[1]]
OWNERS_ONLY = {
    "Twitter": {
        "data/tweets.js": "window.YTD.tweets.part0 = "
        + json.dumps([{"tweet": {"full_text": text}} for text in TWEETS]),
        "data/like.js": 'window.YTD.like.part0 = [{"like": {"fullText": "Not mine."}}]',
        "assets/js/main.js": "let a = 1;",
        "Your archive.html": "<p>Your archive</p>",
    },
    "Discord's package": {
        "README.txt": "Welcome to your data.",
        "messages/c1/channel.json": {"name": "The general channel"},
        "messages/c1/messages.csv": f"ID,Timestamp,Contents,Attachments\n1,2024,{ANN[0]},\n",
        "messages/c2/messages.json": [{"ID": 2, "Timestamp": "2024", "Contents": ANN[1]}],
    },
}


@pytest.fixture(params=["folder", "zip"])
def export(request, save, tmp_path):
    def write(files):
        with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
            for name, content in files.items():
                stored = content if isinstance(content, str) else json.dumps(content)
                archive.write(save(f"export/{name}", stored), f"unpacked/{name}")
        return tmp_path / ("export" if request.param == "folder" else "export.zip")

    return write


@pytest.mark.parametrize("service", EXPORTS)
def test_an_export_gives_everyones_messages_or_one_authors(export, paragraphs, service):
    path = export(EXPORTS[service])
    assert paragraphs(path) == ALL
    assert paragraphs(path, own=True, author="ZOE\u0308") == ANN
    assert paragraphs(path, own=True, author=["bo", "Dee"]) == [BO]
    with pytest.raises(CorpusError, match=r"2 authors.*--author: 'Zoë' \(2\), '.*Bo' \(1\)"):
        next(open_corpus(path, own=True).texts())
    with pytest.raises(CorpusError, match=r"No message is by 'Zo'.*'Zoë'"):
        paragraphs(path, own=True, author="Zo")


@pytest.mark.parametrize("service", OWNERS_ONLY)
def test_an_export_of_one_account_needs_no_author(export, paragraphs, service):
    assert paragraphs(export(OWNERS_ONLY[service]), own=True) == ANN


@pytest.mark.parametrize("service", EXPORTS)
def test_a_note_beside_an_export_is_still_read(export, paragraphs, service):
    path = export({**EXPORTS[service], "notes.md": "My own note."})
    assert sorted(paragraphs(path, author="Zoë")) == sorted([*ANN, "My own note."])


@pytest.mark.parametrize(
    "stamp",
    [
        *("[01.02.24, 09:15:00]", "[2/1/24, 9:15:00\u202fAM]", "[2024-02-01 09:15:00]"),
        *("[1.2.2024 klo 9.15.00]", "[2024/2/1 上午9:15:00]", "[2024. 2. 1. 오후 9:15:00]"),
        *("[09:15, 01/02/2024]", "01/02/2024, 09:15 -", "01.02.24, 9:15 nachm. -"),
        *("1/2/24 9:15 p.\xa0m. -", "01-02-2024 09:15 -", "01/02/2024 à 09:15 -"),
        *("01/02/24\xa009.15\xa0-", "١\u200f/٢\u200f/٢٠٢٤، ٩:١٥ ص -", "1.02.24 г., 9:15 ч. -"),
        *("2024-02-01 09 h 15 -", "01/02/2024 9:15 da manhã -", "2024/02/01 9:15 -"),
    ],
)
def test_whatsapp_in_any_locale(save, paragraphs, monkeypatch, stamp):
    assert paragraphs(save("a.txt", f"{stamp} Ann: see you at the station")) == [
        "see you at the station"
    ]
    chat = f"{stamp} Ann Lee: at 9:15\nNote: both lines\n{stamp} +49 170 1234: fine\n" * 9
    monkeypatch.setattr(plain, "PART_BYTES", 200)
    assert paragraphs(save("a.txt", chat), author="Ann Lee") == ["at 9:15\nNote: both lines"] * 9


@pytest.mark.parametrize(
    "text",
    [
        "01/02/2024, 09:15 - Went to the shop: bought milk.\n02/02/2024, 10:00 - Slept late.",
        "01/02/2024, 09:15 - Monday: it rained.\n" + "And then it went on raining.\n" * 9,
        "[2024-02-01 09:15:00] INFO: started\n[2024-02-01 09:15:01] ERROR: stopped",
        "[2024-02-01 09:15:00] app.server: started",
        "She showed me the message.\n[01.02.24, 09:15:00] Ann: see you at the station",
        "Ann: Hello.\nBo: Hello to you.",
        "From here we went on at 10:30 in 2024.\nIt rained.",
        "From: the kitchen\nTo: the garden\n\nWe walked.",
    ],
)
def test_prose_is_not_taken_for_a_chat_or_a_mail(save, text):
    assert list(open_corpus(save("diary", text), own=True).texts()) == [text]


@pytest.mark.parametrize(
    ("stamp", "people"),
    [
        ("0{}/02/2024, 09:15 -", ["Ann", "Mark"]),
        ("0{}/02/2024, 09:15 -", ["+49 170 1234", "Will"]),
        ("[0{}.02.24, 09:15:00]", ["Zoë", "Jürgen"]),
        ("01/02/2024, 09:1{} -", ["Boss", "Me"]),
        ("1.2.2024 klo 9.1{} -", ["Äiti", "Jyrki"]),
        ("[1.2.2024 klo 9.1{}.00]", ["Äiti", "Jyrki"]),
        ("[2/1/24, 9:1{}:07\u202fAM]", ["Mum", "Zoë"]),
    ],
)
def test_a_renamed_chat_is_told_by_its_names(save, paragraphs, stamp, people):
    chat = "".join(f"{stamp.format(at)} {people[at % 2]}: line {at}\n" for at in range(1, 6))
    assert paragraphs(save("a.txt", chat), author=people[0]) == ["line 2", "line 4"]


def test_a_diary_that_looks_like_a_chat_gets_a_note_whose_advice_works(save, paragraphs):
    diary, notes = "\n\n".join(f"{day}.02.24, 12:15 - Lunch: soup" for day in (1, 2, 3)), []
    assert paragraphs(save("a.txt", diary), report=notes.append) == ["soup"] * 3
    assert "end its name in .md" in notes[0].message
    assert paragraphs(save("a.md", diary)) == diary.split("\n\n")


def test_a_table_is_filtered_only_when_an_author_is_named(save, paragraphs):
    rows = list(zip(["Ann", "Bo", "Ann"], ALL, strict=True))
    table = save("a.csv", "author,text\n" + "".join(f"{by},{text}\n" for by, text in rows))
    keyed = {f"{at}": {"user": by, "body": text} for at, (by, text) in enumerate(rows)}
    for path in (table, save("a.json", json.dumps(keyed))):
        assert paragraphs(path, own=True) == ALL
        assert paragraphs(path, own=True, author="Ann") == ANN


def test_a_table_with_senders_is_a_chat(save, paragraphs):
    path = save("a.csv", f"Sender,text\nAnn,{ANN[1]}\nBo,{BO}\n")
    assert paragraphs(path) == [ANN[1], BO]
    with pytest.raises(CorpusError, match="2 authors"):
        paragraphs(path, own=True)


def test_one_exported_thread_hides_no_table_beside_it(export, paragraphs):
    thread = {"participants": [], "messages": [messenger("Bo", BO)]}
    path = export({"message_1.json": thread, "notes/a.csv": f"text\n{ANN[1]}\n"})
    assert paragraphs(path) == [BO, ANN[1]]


def test_the_author_is_part_of_the_stamp(export):
    path = export(EXPORTS["Telegram"])
    assert open_corpus(path).stamp != open_corpus(path, author="Bo").stamp


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.html", '<div class="chatlog__message-group">Hi', "Discord export in HTML"),
        ("a.html", '<div class="pam _3-95 _2ph- _a6-g">Hi', "Messenger or Instagram export"),
        ("a.txt", "=" * 62 + "\nGuild: Flat\nChannel: general\n", "Discord export in text"),
        ("like.js", 'window.YTD.like.part0 = [{"like": {"fullText": "No."}}]', "holds no tweets"),
    ],
)
def test_an_export_that_cannot_be_read_is_refused_by_name(save, paragraphs, name, content, message):
    with pytest.raises(CorpusError, match=message):
        paragraphs(save(name, content))
