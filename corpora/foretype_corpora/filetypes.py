"""What a file's name says about it, or else its first bytes."""

import re

from foretype_corpora.errors import NotTextError

# To add a file type, write formats/NAME.py with `read(item) -> Iterator[Text]` and list it here.
READERS = {
    "plain": (".txt", ".text"),
    "markdown": (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"),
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
    "parquet": (".parquet", ".pq"),
    "compressed": (".gz", ".bz2", ".xz", ".zst", ".zstd", ".tgz", ".tzst"),
    "zip": (".zip",),
    "tar": (".tar",),
}

# These share a module of formats/, in which each is the function `read_NAME`.
SHARED_MODULES = {
    **dict.fromkeys(["compressed", "zip", "tar"], "reading"),
    **dict.fromkeys(["html", "epub", "docx", "opendocument"], "documents"),
    **dict.fromkeys(["markdown", "org", "rst"], "markup"),
    **dict.fromkeys(["eml", "mbox"], "mail"),
    **dict.fromkeys(["csv", "jsonl", "tweets"], "tables"),
}

# The extra that installs each optional library, by the name that it is imported under.
EXTRAS = {
    **dict.fromkeys(["pylatexenc", "pypdf", "srt", "webvtt"], "documents"),
    "pyarrow": "tables",
}

# Some of these are text or zip files inside, but would give markup and not prose.
_BINARY = (
    *(".rtf", ".doc", ".ods", ".odg", ".pages", ".numbers", ".xls", ".xlsx", ".ppt", ".pptx"),
    *(".mobi", ".azw", ".azw3", ".fb2", ".djvu", ".ps", ".eps", ".xps", ".wpd", ".bib", ".sty"),
    *(".msg", ".pst", ".ost", ".olm", ".msf", ".vcf", ".vcard", ".ics", ".ass", ".ssa", ".ttml"),
    *(".sbv", ".ipynb"),
    *(".opus", ".ogg", ".m4a", ".webm", ".tgs", ".7z", ".rar"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".heic", ".mp3", ".wav", ".mp4", ".mov"),
    *(".mkv", ".iso", ".dmg", ".exe", ".so", ".pyc", ".jar", ".whl", ".foretype"),
)
# A Maildir names a mail by the time, a serial number and a host, which may end in ".org".
_MAIL_NAME = re.compile(r"\d{9,10}[._][A-Z]?[\da-f]*\d[^/]*\.[^/]+|[^/]*[:;!]2,[A-Za-z]*")
_SPARK_FILES = ("_SUCCESS", "_metadata", "_common_metadata")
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
    stem = name.rpartition("/")[2].rpartition(".")[0]
    return f"{stem}.tar" if suffix(name) in (".tgz", ".tzst") else stem


def is_binary(name: str) -> bool:
    return suffix(name) in _BINARY


def is_hidden(name: str) -> bool:
    """Dot files, macOS's and Spark's metadata, Word's lock files and editors' backups."""
    name = _MAILDIR_FOLDER.sub("", name)  # a Maildir keeps sent mail in ".Sent"
    return (
        name.rpartition("/")[2] in _SPARK_FILES
        or name.endswith("~")
        or any(part.startswith((".", "~$", "__MACOSX")) for part in name.split("/") if part != ".")
    )


HEAD_BYTES = 32_768  # a mail's own headers may follow many that servers added
COMPRESSIONS = {
    ".gz": rb"\x1f\x8b",
    ".bz2": rb"BZh[1-9](?:1AY|\x17rE)",
    ".xz": rb"\xfd7zXZ",
    ".zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # pzstd begins with a skippable frame
}
COMPRESSED = b"|".join(COMPRESSIONS.values())
PARQUET = rb"PAR1\x15"
POSTMARK = (
    rb"(?:\xef\xbb\xbf)?From \S* [^\r\n]*\d\d:\d\d[^\r\n]* \d{4}\b|From (?=[ \t]*(?:[\r\n]|$))"
)

_HEADERS = rb"(?:[\w.-]+:[^\r\n]*+(?:\r\n?|\n)(?:[ \t][^\r\n]*+(?:\r\n?|\n))*+)"
_SURE_HEADER = rb"from:[^\r\n]*@|message-id:|mime-version:|received: (?:from|by) "
_SIGNATURES = {
    "compressed": COMPRESSED,
    "zip": rb"PK\x03\x04",
    "parquet": PARQUET,
    "pdf": rb"%PDF-\d",
    "mbox": rb"\s*(?:%b)[^\r\n]*\s+[\w-]+:" % POSTMARK,
    "eml": rb"(?i)(?=%b*?(?:%b))%b{2,}+(?:[\r\n]|$)" % (_HEADERS, _SURE_HEADER, _HEADERS),
    "html": rb"(?i)\s*<(?:!doctype html|html)",
    "tweets": rb"window\.YTD\.\w+\.part\d+ ?=",
    "subtitles": rb"WEBVTT\s|\s*\d+\s+\d\d:\d\d:\d\d,\d+ --> ",
    "latex": rb"(?:\s*+%[^\n]*\n)*+\s*\\documentclass\b",
}
_REFUSED = {
    "RTF": rb"\{\\rtf\d",
    "PostScript": rb"%!PS-Adobe",
    "old Microsoft Office or Outlook": rb"\xd0\xcf\x11\xe0",
}


def reader_by_signature(head: bytes) -> str | None:
    head = head.removeprefix(b"\xef\xbb\xbf")
    for kind, signature in _REFUSED.items():
        if re.match(signature, head):
            raise unreadable(kind)
    return next((name for name, sign in _SIGNATURES.items() if re.match(sign, head)), None)


def unreadable(kind: str) -> NotTextError:
    return NotTextError(
        f"Foretype can't read {kind} files. Save it as text, docx, OpenDocument, mbox or CSV."
    )
