"""Turning the files of NLTK's packages into plain sentences."""

from foretype_corpora.corpus import unify_line_ends


def edit(package: str, file: str, data: bytes) -> str:
    text = unify_line_ends(data.decode("latin-1"))
    return _untagged(text) if package == "brown" else text


def _untagged(text: str) -> str:
    lines = filter(None, map(str.split, text.split("\n")))
    return "".join(" ".join([t.rsplit("/", 1)[0] for t in line]) + "\n" for line in lines)
