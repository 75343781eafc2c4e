"""The starter texts: model-written everyday prose, which the default models learn phrases from."""

from pathlib import Path


def starter_texts(language: str = "en") -> list[str]:
    """A text for each of a language's files, or none. Each line of a file is a paragraph."""
    files = sorted((Path(__file__).parent / language).glob("*.txt"))
    return ["\n\n".join(filter(None, file.read_text("utf-8").splitlines())) for file in files]
