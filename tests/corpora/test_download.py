"""NLTK's downloader refuses loopback addresses, so the mirror that works here is a folder."""

import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from foretype_corpora import CorpusError, open_corpus
from foretype_corpora.named import nltk_data as packages

SPEECH = "Friends, we meet again."


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    folder = tmp_path / "nltk_data" / "mirror"
    folder.parent.mkdir(mode=0o700)
    folder.mkdir(mode=0o700)
    package = folder / "inaugural.zip"
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("inaugural/1900-Nobody.txt", SPEECH)
    data = package.read_bytes()
    (folder / "index.xml").write_text(
        f'<nltk_data><packages><package id="inaugural" subdir="corpora" url="{package.as_uri()}" '
        f'size="{len(data)}" unzipped_size="{len(SPEECH)}" unzip="1" '
        f'checksum="{hashlib.md5(data).hexdigest()}" '
        f'sha256_checksum="{hashlib.sha256(data).hexdigest()}"/></packages><collections/></nltk_data>'
    )
    for path in folder.iterdir():
        path.chmod(0o600)
    monkeypatch.setattr(packages, "data_folders", lambda: [folder.parent])
    monkeypatch.setenv("NLTK_DOWNLOAD_URL", (folder / "index.xml").as_uri())
    return folder


def test_a_package_is_fetched_once_on_first_use(mirror):
    notes = []
    corpus = open_corpus("inaugural", report=notes.append)
    assert notes == []
    assert list(corpus.texts()) == [SPEECH]
    assert notes[-1].message == "Downloaded inaugural"
    (mirror / "index.xml").unlink()
    again = open_corpus("inaugural")
    assert (again.stamp, list(again.texts())) == (corpus.stamp, [SPEECH])


@pytest.mark.parametrize("broken", ["index.xml", "inaugural.zip"])
def test_a_failed_fetch_says_what_to_do_and_leaves_nothing(mirror, broken):
    (mirror / broken).write_bytes((mirror / broken).read_bytes()[:40])
    with pytest.raises(CorpusError, match=r"^Can't download inaugural: .*\n.*copy NLTK's"):
        list(open_corpus("inaugural").texts())
    assert packages.locate("inaugural") is None


def test_a_server_that_nltk_refuses_gets_the_same_advice(mirror, monkeypatch):
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=mirror)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("NLTK_DOWNLOAD_URL", f"http://127.0.0.1:{server.server_port}/index.xml")
        try:
            with pytest.raises(CorpusError, match=r"127\.0\.0\.1.*\n.*copy NLTK's"):
                list(open_corpus("inaugural").texts())
        finally:
            server.shutdown()
