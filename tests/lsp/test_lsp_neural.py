import pytest

from terminal import until
from tiny_network import write_network


@pytest.fixture
def text(start, home, tmp_path):
    """A text after which only the network expects `puffin`, once the network has said so."""
    home.mkdir()
    (home / "settings.toml").write_text("confidence = 0")
    network = write_network(tmp_path / "network", {" the": " puffin", " puffin": "!"})
    text = start("--network", network).open("We receive the ")
    until(lambda: text.labels()[:1] == ["puffin"])
    return text


def test_the_networks_list_leads_the_next_letter(text):
    text.type("p")
    assert text.labels()[0] == "puffin"
    assert "parser" in text.labels()


def test_grey_text_stays_with_the_menu_when_the_network_answers_between_them(text):
    """An editor asks for its menu at the key, and for grey text after a pause."""
    text = text.client.open("We receive the p", "late.txt")
    first = text.labels()[0]  # by the counts, since a begun word is answered at once
    for _ in range(50):
        assert [item["insertText"] for item in text.ask("inlineCompletion")["items"]] == [first]
    assert text.labels()[0] == first != "puffin"
    text.type("u")
    until(lambda: text.labels()[:1] == ["puffin"])
