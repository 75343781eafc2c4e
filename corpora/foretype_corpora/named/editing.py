"""Turning the files of NLTK's packages into prose."""

import html
import re

from foretype_corpora.corpus import unify_line_ends

# The packages mix encodings, and NLTK's own readers garble these files.
_ENCODINGS = {
    "2005-Bush.txt": "cp950",
    "chesterton-ball.txt": "cp1252",
    "firefox.txt": "cp1252",
    "pirates.txt": "cp1252",
    "shakespeare-caesar.txt": "latin-1",
}
_HEADING = re.compile(r"^ *(?:CHAPTER|Chapter|VOLUME|BOOK|Book) [IVXLC\d]+\b.{0,70}$", re.MULTILINE)
_VERSE_NUMBER = re.compile(r"\b\d+:\d+\s")
_SCRIPTS = {"grail.txt", "overheard.txt", "pirates.txt"}

# In the plays a speech is indented, and starts with "Ham.", "1.Murth.", "Old man." or "Caes".
_SPEAKER = re.compile(
    r"^ +(?:Caes |(?:\d[. ]?|Y\.|Old )?[A-Za-z]+(?: within| sings)?\. |\d\.? )?", re.MULTILINE
)
_ENTRANCE = re.compile(
    r"(?:^|(?<=[.:?!] ))(?:Enter|Exit|Low Alarums|Exeunt|Manet|Actus|Sc[oa]?ena|FINIS)\b.*",
    re.MULTILINE | re.DOTALL,
)
# What else happens on stage stands in a short paragraph of its own.
_BUSINESS = re.compile(
    r"(?:.*\b(?:Alarums?|Flourish|Thunder|Sh?o[uw]t|Senn?[ei]t|Drum|Hoboyes|Musicke|Trumpets|within"
    r"|D[iy]es|Descends?|Letter|Ghost|Witches|Bell|[Pp]lay|March|Rapiers|Fight)\b"
    r"|(?:Knocke?|Sings|Sleepes|Drinkes)\.?$|(?:They|Clocke|Killes|Hurts|Powres|Leaps) ).*"
)


def edit(package: str, file: str, data: bytes) -> str:
    encoding = _ENCODINGS.get(file, "latin-1" if package == "reuters" else "utf-8")
    text = unify_line_ends(data.decode(encoding, errors="ignore"))
    match package:
        case "brown":
            return _untagged(text)
        case "gutenberg":
            return _book(file, text)
        case "reuters":
            return _news(text)
        case "webtext":
            return _posts(file, text)
        case "names":
            return "\n".join(map(str.strip, text.splitlines()))
        case _:
            return text.replace("\n", "\n\n")


def _untagged(text: str) -> str:
    sentences = filter(None, map(str.split, text.split("\n")))
    return "".join(" ".join([t.rsplit("/", 1)[0] for t in tokens]) + "\n" for tokens in sentences)


def _book(file: str, text: str) -> str:
    text = re.sub(r"\A\[.*\].*", "", text).replace("\x1a", "")
    if file.startswith("shakespeare"):
        return _play(text)
    if file.startswith("bible"):
        return _VERSE_NUMBER.sub("", text)
    return _HEADING.sub("", text.replace("_", ""))


def _play(text: str) -> str:
    """A paragraph for each speech, on one line."""
    speeches = []
    for block in re.split(r"\n\n+|\n(?= )", text):
        if not block.startswith(" ") and _is_direction(block):
            continue
        if speech := " ".join(_ENTRANCE.sub("", _SPEAKER.sub("", block)).split()):
            # This edition lost the full stop at the end of most speeches.
            speeches.append(speech + "." if speech[-1].isalnum() else speech)
    return "\n\n".join(speeches)


def _is_direction(block: str) -> bool:
    opening, _, rest = block.strip().partition("\n")
    if re.search(r"\b(?:Enter|Exeunt|enters|Apparition|Apparation)\b|^A shew", opening):
        return True
    return not rest and bool(_BUSINESS.fullmatch(opening))


def _news(text: str) -> str:
    """The headline goes; a deeper indent starts a paragraph."""
    paragraphs = re.split(r"\n {4,}", html.unescape(text).partition("\n")[2])
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def _posts(file: str, text: str) -> str:
    text = re.sub("[\x80-\x9f\ufffd]", "", text)  # left by a wrong conversion at the source
    if file in _SCRIPTS:
        text = re.sub(r"(?im)\[[^\]\n]*\]|^scene\b.*|^[^:\n.!?]{1,40}: ", "", text)
    return "\n\n".join(filter(None, map(str.strip, text.split("\n"))))
