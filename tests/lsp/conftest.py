import pytest

import foretype
from lsp.client import Client
from terminal import until

SENTENCES = [
    "Thank you for your message.",
    "Thank you for your help.",
    "I will send the figures as soon as possible.",
    "We receive the information every week.",
    "The cook smiled at the big cat.",
    "Fix the parser, and then run it again.",
    "Kind regards",
]


@pytest.fixture(scope="session")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("lsp") / "small.foretype"
    foretype.train(["\n".join(SENTENCES * 20)]).save(path)
    return path


def ready(client):
    """A busy machine may take longer to open the model than a request waits for it."""
    until(client.open("Thank y", "first.txt").items)
    return client


@pytest.fixture
def start(model_file):
    clients = []

    def start(*arguments, wait=True, **options):
        clients.append(Client("-m", model_file, *arguments, **options))
        return ready(clients[-1]) if wait else clients[-1]

    yield start
    for client in clients:
        with client.process:
            client.process.kill()


@pytest.fixture(scope="module")
def client(model_file, tmp_path_factory):
    """One server for the tests that leave nothing behind."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORETYPE_HOME", str(tmp_path_factory.mktemp("home")))
        client = ready(Client("-m", model_file, "--surprise"))
    yield client
    assert client.close() == 0


@pytest.fixture
def learned():
    """The stored pairs of words, with their counts."""

    def learned():
        memory = foretype.Memory(foretype.paths.memory_file())
        ngrams = memory.export()["ngrams"]
        memory.close()
        return {" ".join(each["tokens"]): each["count"] for each in ngrams}

    return learned
