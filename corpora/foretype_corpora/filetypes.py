"""What a file's name says about it."""

from pathlib import PurePosixPath

# To add a file type, write formats/NAME.py with `read(item) -> Iterator[str]` and list it here.
READERS = {
    "plain": (".txt", ".text"),
    "markdown": (".md", ".markdown", ".mdown", ".mkd"),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx",),
    "eml": (".eml",),
    "mbox": (".mbox", ".mbx"),
    "csv": (".csv", ".tsv"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "compressed": (".gz", ".bz2", ".xz", ".tgz"),
    "zip": (".zip",),
    "tar": (".tar",),
}

# Some of these are text or zip files inside, but would give markup and not prose.
_BINARY = (
    *(".pdf", ".rtf", ".doc", ".odt", ".ods", ".odp", ".pages", ".epub", ".xls", ".xlsx", ".pptx"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".heic", ".mp3", ".wav", ".mp4", ".mov"),
    *(".mkv", ".iso", ".dmg", ".exe", ".so", ".pyc", ".jar", ".whl", ".foretype"),
)


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def reader_for(name: str) -> str | None:
    ending = suffix(name)
    return next((reader for reader, suffixes in READERS.items() if ending in suffixes), None)


def is_binary(name: str) -> bool:
    return suffix(name) in _BINARY


def is_hidden(name: str) -> bool:
    """Dot files, macOS's archive metadata, Word's lock files and editors' backups."""
    return name.endswith("~") or any(
        part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts
    )
