import time

from tiny_network import write_network


def test_the_refined_list_is_given_once_it_is_ready_and_leads_the_next_letter(start, tmp_path):
    network = write_network(tmp_path / "network", {" the": " puffin", " puffin": "!"})
    text = start("--network", network).open("We receive the ")
    deadline = time.monotonic() + 60
    while text.labels()[:1] != ["puffin"]:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    text.type("p")
    assert text.labels()[0] == "puffin"
    assert "parser" in text.labels()
