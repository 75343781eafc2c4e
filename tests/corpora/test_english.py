import re

import pytest

from foretype_corpora import english_pairs, english_words, is_obscene, open_corpus
from foretype_corpora.named.chitchat import clean

OBSCENE = (
    "fucking motherfuckers bullshit shitty asses asshole's bitches whores pissed fags retarded"
)
INNOCENT = (
    "class assess cocktail dickens sex hell grasshopper glasshouse scunthorpe shiitake yamashita "
    "cumin title spice scrap raccoon japan analysis niggle whoever retardant damning pussycat"
)


def test_obscenities_are_told_from_innocent_words():
    assert [word for word in OBSCENE.split() if not is_obscene(word)] == []
    assert [word for word in INNOCENT.split() if is_obscene(word)] == []


def test_the_frequency_lists_are_whole():
    words, pairs = english_words(), english_pairs()
    assert words[0][0] == "the"
    assert max(pairs, key=lambda pair: pair[2])[:2] == ("of", "the")
    assert len(words) > 80_000
    assert len(pairs) > 240_000


@pytest.mark.parametrize(
    "message",
    [
        "a a a a a a",
        "ink ink ink ink ink",
        "asdkfjhsdf",
        "well sdfsdfsdf then",
        "see example.com for more",
        "mail ann@example.org",
        "call (801) 555-0100",
        "I live at 12 Elm Street",
        "come to 450 N 300 E",
        "that is Bullshit!",
        "this is a f***ing mess",
    ],
)
def test_chat_that_is_left_out(message):
    assert list(clean([["Hello there", message, "See you"]])) == [["Hello there", "See you"]]


def test_ordinary_chat_stays():
    chat = ["yeah", "I have 2 classes at 10:30.", "yeah", "hahaha", "that is sooooo cool", "no no"]
    assert list(clean([chat])) == [chat]


def test_a_pasted_message_counts_once_and_a_flood_not_at_all():
    paste = "This is the same long message that was pasted into every one of the chats"
    flood = [f"The {word} cat ran slowly." for word, _ in english_words()[100:130]]
    assert list(clean([[paste, "ok then", paste], [paste], flood])) == [[paste, "ok then"], [], []]


def test_the_real_chat_is_clean_and_nearly_whole():
    text = "\n\n".join(open_corpus("chitchat").texts())
    assert 2_400_000 < len(text.split()) < 2_480_000
    for debris in ["a a a a", "http:", " www.", "@gmail", "fuck", "asdf", "meowed quirkily"]:
        assert debris not in text
    assert not re.search(r"\d{3}-\d{3}-\d{4}", text)
