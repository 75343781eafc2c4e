"""The starter texts: model-written everyday prose, which the default models learn phrases from."""

from pathlib import Path


def starter_texts(language: str = "en") -> list[str]:
    """A text for each of a language's files, or none. Each line of a file is a paragraph."""
    files = sorted((Path(__file__).parent / language).glob("*.txt"))
    return ["\n\n".join(filter(None, file.read_text("utf-8").splitlines())) for file in files]


def commit_subjects() -> list[str]:
    """The first line of each English commit message."""
    messages = (Path(__file__).parent / "en" / "commits.txt").read_text("utf-8").split("\n\n")
    return [message.strip().partition("\n")[0] for message in messages]
