"""What a file's name says about it."""

import re

# To add a file type, write formats/NAME.py with `read(item) -> Iterator[Text]` and list it here.
READERS = {
    "plain": (".txt", ".text"),
    "markdown": (".md", ".markdown", ".mdown", ".mkd"),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx",),
    "opendocument": (".odt", ".ott", ".fodt", ".odp"),
    "epub": (".epub",),
    "pdf": (".pdf",),
    "latex": (".tex", ".ltx", ".latex"),
    "rst": (".rst",),
    "org": (".org",),
    "subtitles": (".srt", ".vtt"),
    "eml": (".eml", ".emlx"),
    "mbox": (".mbox", ".mbx"),
    "csv": (".csv", ".tsv"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "compressed": (".gz", ".bz2", ".xz", ".tgz"),
    "zip": (".zip",),
    "tar": (".tar",),
}

# The libraries of the `documents` extra, by the names that they are imported under.
OPTIONAL_LIBRARIES = ("docutils", "orgparse", "pylatexenc", "pypdf", "srt", "webvtt")

# Some of these are text or zip files inside, but would give markup and not prose.
_BINARY = (
    *(".rtf", ".doc", ".ods", ".odg", ".pages", ".numbers", ".xls", ".xlsx", ".ppt", ".pptx"),
    *(".mobi", ".azw", ".azw3", ".fb2", ".djvu", ".ps", ".eps", ".xps", ".wpd", ".bib", ".sty"),
    *(".msg", ".pst", ".ost", ".olm", ".msf", ".vcf", ".vcard", ".ics", ".ass", ".ssa", ".ttml"),
    *(".sbv", ".ipynb"),
    *(".opus", ".ogg", ".m4a", ".webm", ".tgs", ".7z", ".rar", ".zst"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".heic", ".mp3", ".wav", ".mp4", ".mov"),
    *(".mkv", ".iso", ".dmg", ".exe", ".so", ".pyc", ".jar", ".whl", ".foretype"),
)
# A Maildir names a mail by the time, a serial number and a host, which may end in ".org".
_MAIL_NAME = re.compile(r"\d{9,10}[._][A-Z]?[\da-f]*\d[^/]*\.[^/]+|[^/]*[:;!]2,[A-Za-z]*")
_MAILDIR_FOLDER = re.compile(r"(?<![^/])\.(?=[^/]+/(?:cur|new)/[^/]+$)")


def suffix(name: str) -> str:
    base = name.rpartition("/")[2]
    stem, _, ending = base.rpartition(".")
    return f".{ending.lower()}" if stem and ending and not _MAIL_NAME.fullmatch(base) else ""


def reader_for(name: str) -> str | None:
    ending = suffix(name)
    return next((reader for reader, suffixes in READERS.items() if ending in suffixes), None)


def unpacked_name(name: str) -> str | None:
    """The name of the file inside a compressed one, or None if the name is not of that kind."""
    if reader_for(name) != "compressed":
        return None
    return name.rpartition("/")[2].rpartition(".")[0] + ".tar" * (suffix(name) == ".tgz")


def is_binary(name: str) -> bool:
    return suffix(name) in _BINARY


def is_hidden(name: str) -> bool:
    """Dot files, macOS's archive metadata, Word's lock files and editors' backups."""
    name = _MAILDIR_FOLDER.sub("", name)  # a Maildir keeps sent mail in ".Sent"
    return name.endswith("~") or any(
        part.startswith((".", "~$", "__MACOSX")) for part in name.split("/") if part != "."
    )
