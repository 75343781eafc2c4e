import os
import re
import subprocess
import sys

import pytest

from foretype_corpora import CorpusError, catalogue, is_named, open_corpus
from foretype_corpora.named import nltk_data as packages


@pytest.fixture
def reference(nltk_data, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(nltk_data))


@pytest.fixture
def only_tmp(tmp_path, monkeypatch):
    monkeypatch.setattr(packages, "data_folders", lambda: [tmp_path])


def whole(name):
    return "".join(open_corpus(name).texts())


def python(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True)


def test_the_catalogue_says_what_is_present(only_tmp, save):
    save("corpora/names/male.txt", "Abel \nBo\n")
    entries = {entry.name: entry for entry in catalogue()}
    assert {"reuters", "webtext", "gutenberg/austen-emma", "alice", "git"} <= entries.keys()
    assert {name for name in entries if entries[name].present} - {"git"} == {
        *("chitchat", "python-docs", "names")
    }
    assert all(map(is_named, entries))
    assert not is_named("everyday")
    assert (whole("names"), open_corpus("names").tokenizer) == ("Abel\nBo", "characters")


@pytest.mark.skipif(os.name == "nt", reason="NLTK also searches drives on Windows")
def test_packages_are_sought_where_nltk_seeks_them(monkeypatch):
    monkeypatch.setenv("NLTK_DATA", "/one:~/two")
    expected = python("import nltk; print(*nltk.data.path, sep='\\n')").splitlines()
    assert list(map(str, packages.data_folders())) == expected


def test_a_damaged_package_names_the_file_to_delete(only_tmp, save):
    save("corpora/brown.zip", b"PK")
    with pytest.raises(CorpusError, match=r"damaged\. Delete .*brown\.zip"):
        whole("brown")


def test_news_and_scripts_become_prose(only_tmp, save, paragraphs):
    save(
        "corpora/reuters/test/1", "TEA RISES\n  Tea rose, &lt;Acme>\n  said.\n      It may fall.\n"
    )
    save("corpora/webtext/grail.txt", "SCENE 1: [wind]\nCOOK #2: Soup is ready! [bell]\n")
    assert paragraphs("reuters") == ["Tea rose, <Acme> said.", "It may fall."]
    assert paragraphs("webtext") == ["Soup is ready!"]


def test_brown_is_exactly_nltks_sentences(reference):
    script = "from nltk.corpus import brown\nfor sentence in brown.sents(): print(*sentence)"
    lines = whole("brown").splitlines()
    assert len(lines) == 57_340
    assert lines == python(script).splitlines()


def test_books_are_prose(reference, paragraphs):
    speeches = paragraphs("gutenberg/shakespeare-hamlet")
    assert speeches[0] == "Who's there?"
    assert sum(speech.startswith("To be, or not to be") for speech in speeches) == 1
    assert not re.search(r"\b(Enter\b|Exeunt|Actus|Ham\.|Macb\.|Caes )", whole("shakespeare"))
    assert paragraphs("austen")[0].startswith("Emma Woodhouse")
    assert "_" not in whole("austen")
    assert "America’s vital interests" in whole("inaugural")


def test_listed_sizes_are_close(reference):
    for entry in catalogue():
        if entry.present and entry.name not in ("git", "chitchat", "python-docs"):
            assert len(whole(entry.name)) == pytest.approx(entry.size, rel=0.1), entry.name


def test_python_docs_are_prose():
    text = "\n".join(open_corpus("python-docs").texts())
    assert len(text.split()) > 50_000
    assert "statement" in text
    assert ">>>" not in text


def test_git_gives_commit_messages(tmp_path, monkeypatch):
    def git(*arguments):
        subprocess.run(["git", *arguments], check=True, capture_output=True)

    def commit(email, message):
        git(
            "-c",
            "user.name=A",
            "-c",
            f"user.email={email}",
            "commit",
            "--allow-empty",
            "-m",
            message,
        )

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for variable in ("GIT_AUTHOR_EMAIL", "GIT_DIR"):
        monkeypatch.delenv(variable, raising=False)
    git("init")
    with pytest.raises(CorpusError, match="repository with commits"):
        open_corpus("git")
    commit("Ann@example.com", "Mend the café\n\nIt leaked.\n\nSigned-off-by: Ann <ann@example.com>")
    before = open_corpus("git")
    commit("joann@example.com", "Paint it")
    after = open_corpus("git")
    assert list(after.texts()) == ["Mend the café\n\nIt leaked.", "Paint it"]
    assert (after.key, after.personal) == (before.key, True)
    assert after.stamp != before.stamp
    with pytest.raises(CorpusError, match=r"user\.email"):
        open_corpus("git", own=True)
    git("config", "user.email", "ann@example.com")
    assert list(open_corpus("git", own=True).texts()) == ["Mend the café\n\nIt leaked."]
