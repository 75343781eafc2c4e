import pytest

from foretype_corpora import open_corpus


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def paragraphs():
    def read(source, **options):
        texts = open_corpus(source, **options).texts()
        return [block.strip() for text in texts for block in text.split("\n\n") if block.strip()]

    return read
