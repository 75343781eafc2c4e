import random
import string
from contextlib import closing

import pytest

import foretype
from foretype.memory.secrets import secret_spans


@pytest.fixture
def stored(story):
    """The bytes of a memory that has learned a text three times."""

    def learn(text):
        path = foretype.paths.memory_file()
        with closing(foretype.Predictor(story, path)) as predictor:
            for _ in range(3):
                predictor.learn(text)
        return path.read_bytes().decode(errors="ignore").lower()

    return learn


@pytest.mark.parametrize(
    "text",
    [
        "The password for example.com is violet badger kettle.",
        "DB_PASSWORD = violet badger",
        "PGPASSWORD violet badger",
        'Set "apiKey": "violet badger" there.',
        "GITHUB_TOKEN violet badger",
        "My password's violet badger.",
        "I changed both passwords, violet and badger.",
        "The PIN, as ever, reads violet badger.",
        "The pin for the side gate is violet badger.",
        "Our access key remains violet badger.",
        "The token is violet badger.",
        "The key is violet badger.",
        "The code word was violet badger.",
        "My pasword reads violet badger.",
        "Try user bob, pass violet badger.",
        "Violet badger is the wifi password.",
        "Password:\n\nviolet badger",
        "What is the password? Violet badger.",
        "Das WLAN-Passwort lautet violet badger.",
        "Mon mot de passe est violet badger.",
        "Mi contrasen\u0303a es violet badger.",
        "A senha é violet badger.",
        "Мой пароль violet badger.",
        "我的密码是 violet badger",
        "パスワードは violet badger です。",
        "See example.com/violet/badger now.",
        "See (violet.example.org/a—badger) now.",
        "Write to violet.badger@example.com today.",
        "Write to <violet@badger.рф>.",
        "Open /home/violet/badger now.",
        "Use violet-badger-kettle-walrus there.",
        "The wifi pass is violet badger.",
        "My P.I.N. is violet badger.",
        "The code to the safe is violet badger.",
        "Use violet badger for the password.",
        "Violet badger, that's the password.",
        "The password is below.\n\nviolet badger.",
        "Visit violet-badger.shop today.",
        "Visit VIOLET.DE today.",
        "**Password:**\nviolet badger",
        "I reset your password. The new one is violet badger.",
        "Use violet badger as password.",
        "Passwords:\ngmail violet\nbank badger",
        "Passwords:\n\n- gmail: violet\n\n- bank: badger\n\n- shop: example",
        "Password for bob@example.com:\nviolet badger",
        "What is the wifi password?\n\nHi Ann,\n\nIt is violet badger.",
        "violet badger\n\nThat is the password.",
        "I have now set up your mot de\npasse, which is violet badger.",
        "ＰＡＳＳＷＯＲＤ violet badger",
        "Mat khau la violet badger.",
        "Parola mea este violet badger.",
    ],
)
def test_secrets_and_addresses_are_not_stored(stored, text):
    kept = stored(f"The narwhal swims.\n\n{text}\n\nSo.")
    assert "narwhal" in kept
    assert not [word for word in ("violet", "badger", "example") if word in kept]


@pytest.mark.parametrize(
    "word",
    [
        "state-of-the-art",
        "COVID-19",
        "SARS-CoV-2",
        "H1N1",
        "IPv6",
        "IPv6-only",
        "HbA1c",
        "5G",
        "20-year-old",
        "Krankenversicherungsbeitrag",
        "Geschichtsschreibung",
        "Frühstücksbrötchen",
    ],
)
def test_long_and_hyphenated_words_are_stored(stored, word):
    assert word.lower() in stored(f"We like the {word} here.")


@pytest.mark.parametrize(
    "text",
    [
        "The secret garden was full of tulips.",
        "As a token of thanks we sent tulips.",
        "Pin the note beside the tulips.",
        "The spinning compass pointed at tulips.",
        "The mountain pass is full of tulips.",
    ],
)
def test_plain_text_near_such_words_is_stored(stored, text):
    assert "tulips" in stored(text)


@pytest.mark.parametrize(
    "letters", [string.ascii_lowercase, string.ascii_letters, string.hexdigits]
)
def test_random_keys_are_not_taken_for_long_words(letters):
    chance = random.Random(1)
    keys = ["".join(chance.choices(letters, k=32)) for _ in range(500)]
    assert sum(not secret_spans(key) for key in keys) <= 15


@pytest.mark.parametrize(
    "code", ["bob42", "hunter2", "xK9mQ2", "A1B2 C3D4", "SW1A 1AA", "X7KQ-PLMN"]
)
def test_a_short_password_or_a_code_in_groups_is_not_taken_for_a_name(stored, code):
    kept = stored(f"The narwhal wrote {code} there.")
    assert "narwhal" in kept
    assert not [part for part in code.lower().split() if part in kept]


def test_a_password_typed_on_the_next_line_is_not_stored(story):
    path = foretype.paths.memory_file()
    with closing(foretype.Predictor(story, path)) as predictor:
        for line in ["Password:", "violet badger", "The narwhal swims."] * 2:
            predictor.learn(line)
    assert (b"narwhal" in path.read_bytes(), b"badger" in path.read_bytes()) == (True, False)


def on_disk():
    return foretype.paths.memory_file().read_bytes().decode(errors="ignore").lower()


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        ("Password:\n", "", "text"),
        ("> What is the wifi password?\n\n", "", "text"),
        ("", "\nOn Monday, Bo wrote:\n> What is the wifi password?\n", "text"),
        ("```\nPassword:\n```\n\n", "", "markdown"),
        ("<!-- the password -->\n\n", "", "markdown"),
        ("# Passwords\n\nMine are here.\n\n## Bank\n\nIt is long.\n\n", "", "markdown"),
    ],
)
def test_text_that_was_not_typed_announces_a_password(before, after, kind):
    document = foretype.Document(before + after, kind=kind)
    document.replace(len(before), len(before), "The old ship sails.\n", typed=True)
    assert document.unlearned()
    assert document.take_unlearned() == ""


def test_typing_further_from_a_password_is_learned():
    document = foretype.Document("# Passwords\n\nviolet\n\n# Plans\n\nWe go today.\n\n")
    document.replace(len(document.text), len(document.text), "The ship sails.\n", typed=True)
    assert document.take_unlearned() == "The ship sails."


MAIL = "From: zoe@example.org\nSubject: {}\nContent-Type: text/{}\n\n{}\n"
SECRET = "It is badger, badger."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.eml", MAIL.format("Re: wifi password", "plain", SECRET)),
        ("a.eml", MAIL.format("=?utf-8?q?Contrase=C3=B1a?=", "plain", SECRET)),
        ("a.eml", MAIL.format("Re: x", "plain", f"> The password?\n\n{SECRET}")),
        ("a.eml", MAIL.format("Re: x", "html", f"{SECRET}<blockquote>The PIN?</blockquote>")),
        ("a.md", f"`password`: {SECRET}"),
        ("a.md", f"```\nPassword:\n```\n\n{SECRET}"),
        ("a.md", f"# Logins\n\nThey are here.\n\nKeep them safe.\n\n{SECRET}"),
        ("a.tex", f"% the password\n{SECRET}"),
        ("my-passwords.txt", SECRET),
        (
            "WhatsApp Chat with Bo.txt",
            "01/02/2024, 09:15 - Bo: What is the wifi password?\n"
            "01/02/2024, 09:16 - Zoe: one sec\n01/02/2024, 09:17 - Zoe: badger badger\n",
        ),
    ],
)
def test_parts_of_a_source_that_are_not_read_announce_a_password(story, tmp_path, name, text):
    (folder := tmp_path / "texts").mkdir()
    (folder / name).write_text(text, "utf-8")
    (folder / "0.txt").write_text("The narwhal swims.")
    with foretype.Predictor(story, foretype.paths.memory_file()) as predictor:
        predictor.learn_source(folder, author=["Zoe", "zoe@example.org"])
    assert ("narwhal" in on_disk(), "badger" in on_disk()) == (True, False)
    assert "badger" in foretype.train(folder).vocabulary  # the reader does find it


def test_the_rule_costs_few_sentences_of_real_writing(story, shared_data):
    texts = [path.read_text("utf-8") for path in sorted((shared_data / "typing").iterdir())]
    lines = [line for text in texts for line in text.splitlines()]
    written = sum(len(story.tokenizer.sentences(line)) for line in lines)
    assert foretype.Predictor(story).learn("\n\n".join(lines)) >= 0.99 * written


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("a.md", "## {}"),
        ("a.md", "{}\n---"),
        ("a.rst", "{}\n========="),
        ("a.org", "** {}"),
        ("a.tex", "\\section{{{}}}"),
    ],
)
def test_a_section_on_passwords_is_withheld_to_its_end(story, tmp_path, name, heading):
    body = "\n\nSome are below.\n\nThese are old.\n\nWe like the {0}, the {0}.\n\n"
    sections = [("Passwords", "badger"), ("Garden", "tulips")]
    text = "".join(heading.format(title) + body.format(word) for title, word in sections)
    (source := tmp_path / name).write_text(text)
    with foretype.Predictor(story, path := tmp_path / "memory.sqlite") as predictor:
        predictor.learn_source(source)
    assert b"tulips" in path.read_bytes()
    assert b"badger" not in path.read_bytes()


def test_a_lists_last_item_is_no_heading(stored):
    assert "tulips" in stored("* milk\n* new password\n\nDone.\n\nWe like the tulips.")
