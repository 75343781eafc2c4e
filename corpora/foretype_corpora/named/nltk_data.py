"""Finding and reading NLTK's data packages. NLTK itself is imported only to download one."""

import html
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from foretype_corpora.corpus import Corpus, unify_line_ends
from foretype_corpora.errors import CorpusError
from foretype_corpora.progress import Progress, Report


class Holding(NamedTuple):
    package: str
    files: str
    """A pattern for the files' paths inside the package."""
    description: str
    size: int
    licence: str = "Public domain"
    tokenizer: str | None = None


# Each book's title and size in kilobytes.
_BOOKS = {
    "austen-emma": ("Emma, by Jane Austen", 887),
    "austen-persuasion": ("Persuasion, by Jane Austen", 466),
    "austen-sense": ("Sense and Sensibility, by Jane Austen", 673),
    "bible-kjv": ("The King James Bible", 4_170),
    "blake-poems": ("Poems, by William Blake", 38),
    "bryant-stories": ("Stories to Tell to Children, by Sara Cone Bryant", 244),
    "burgess-busterbrown": ("The Adventures of Buster Bear, by Thornton Burgess", 83),
    "carroll-alice": ("Alice's Adventures in Wonderland, by Lewis Carroll", 144),
    "chesterton-ball": ("The Ball and the Cross, by G. K. Chesterton", 457),
    "chesterton-brown": ("The Wisdom of Father Brown, by G. K. Chesterton", 407),
    "chesterton-thursday": ("The Man Who Was Thursday, by G. K. Chesterton", 321),
    "edgeworth-parents": ("The Parent's Assistant, by Maria Edgeworth", 917),
    "melville-moby_dick": ("Moby Dick, by Herman Melville", 1_220),
    "milton-paradise": ("Paradise Lost, by John Milton", 468),
    "shakespeare-caesar": ("Julius Caesar, by William Shakespeare", 103),
    "shakespeare-hamlet": ("Hamlet, by William Shakespeare", 151),
    "shakespeare-macbeth": ("Macbeth, by William Shakespeare", 91),
    "whitman-leaves": ("Leaves of Grass, by Walt Whitman", 711),
}


def _books(prefix: str, description: str) -> Holding:
    kilobytes = sum(size for book, (_, size) in _BOOKS.items() if book.startswith(prefix))
    return Holding("gutenberg", rf"{prefix}[\w-]*\.txt", description, 1000 * kilobytes)


SHELF = {
    "shakespeare": _books("shakespeare", "Hamlet, Macbeth and Julius Caesar, in old spelling"),
    "austen": _books("austen", "Emma, Persuasion, and Sense and Sensibility"),
    "alice": _books("carroll-alice", _BOOKS["carroll-alice"][0]),
    "brown": Holding(
        "brown", r"c[a-z]\d\d", "American prose of 1961, tokenized", 6_130_000, "Non-commercial use"
    ),
    "reuters": Holding(
        "reuters", r"(training|test)/\d+", "Business news of 1987", 7_800_000, "Research use"
    ),
    "inaugural": Holding("inaugural", r"\d.*\.txt", "US inaugural addresses", 807_000),
    "webtext": Holding(
        "webtext", r"\w+\.txt", "Forum posts, scripts, ads and reviews", 1_540_000, "Not stated"
    ),
    "names": Holding(
        "names", r"(fe)?male\.txt", "First names", 56_000, "Free with credit", "characters"
    ),
    "gutenberg": _books("", "All the books below"),
    **{f"gutenberg/{book}": _books(book, title) for book, (title, _) in _BOOKS.items()},
}


def open_nltk(name: str, report: Report) -> Corpus:
    held = SHELF[name]

    def read() -> Iterator[str]:
        for file, data in _files(held, locate(held.package) or _download(held.package, report)):
            yield _prose(held.package, file, data)

    # A published package does not change, so its model outlives a download, a move or an unzip.
    stamp = f"nltk {held.package} {held.files}"
    return Corpus(name, name, stamp, held.size, personal=False, read=read, tokenizer=held.tokenizer)


def data_folders() -> list[Path]:
    """The folders of `nltk.data.path`, which costs half a second to import."""
    chosen = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
    roots = [Path(sys.prefix, inner) for inner in ("", "share", "lib")]
    if os.name == "nt":
        roots.append(Path(os.environ.get("APPDATA", "C:\\")))
    else:
        roots += map(Path, ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"])
    return [Path(folder).expanduser() for folder in chosen if folder] + [
        root / "nltk_data" for root in roots
    ]


def locate(package: str) -> Path | None:
    for folder in data_folders():
        # The archive goes first: an unzip that was interrupted leaves half a folder.
        for path in (folder / "corpora" / f"{package}.zip", folder / "corpora" / package):
            if os.access(path, os.R_OK):
                return path
    return None


def _files(held: Holding, location: Path) -> list[tuple[str, bytes]]:
    import zlib
    from zipfile import BadZipFile, ZipFile

    fix = f"Delete {location} and it will be downloaded again."
    try:
        if location.is_dir():
            paths = {path.relative_to(location).as_posix(): path for path in location.rglob("*")}
            files = [
                (f, path.read_bytes()) for f, path in paths.items() if re.fullmatch(held.files, f)
            ]
        else:
            with ZipFile(location) as archive:
                paths_inside = {path.partition("/")[2]: path for path in archive.namelist()}
                files = [
                    (f, archive.read(path))
                    for f, path in paths_inside.items()
                    if re.fullmatch(held.files, f)
                ]
    except (OSError, EOFError, BadZipFile, zlib.error) as error:
        raise CorpusError(f"NLTK's {held.package} package is damaged. {fix}") from error
    if not files:
        raise CorpusError(f"NLTK's {held.package} package lacks this corpus's files. {fix}")
    return sorted(files)


def _download(package: str, report: Report) -> Path:
    """Fetch `package`, from the index that NLTK_DOWNLOAD_URL names or NLTK's own."""
    from http.client import HTTPException
    from xml.etree.ElementTree import ParseError

    from nltk import downloader

    folder = data_folders()[0]
    report(Progress(f"Downloading NLTK's {package} to {folder}"))
    fetcher = downloader.Downloader(os.environ.get("NLTK_DOWNLOAD_URL"), str(folder))
    archive = folder / "corpora" / f"{package}.zip"
    try:
        for message in fetcher.incr_download(package, str(folder)):
            if isinstance(message, downloader.ErrorMessage):
                raise OSError(message.message)
    except (OSError, ValueError, HTTPException, ParseError) as error:
        raise CorpusError(
            f"Can't download {package}: {' '.join(str(error).split())}\n"
            f"Check the connection, or copy NLTK's {archive.name} to {archive.parent}."
        ) from error
    report(Progress(f"Downloaded {package}"))
    return archive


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


def _prose(package: str, file: str, data: bytes) -> str:
    """A package's file without its tags, headings, verse numbers or stage directions."""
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
