"""What a file's first bytes say about it, for a pipe or a name such as a mail program's "Sent"."""

import re

from foretype_corpora.errors import NotTextError

HEAD_BYTES = 32_768  # a mail's own headers may follow many that servers added
COMPRESSED = rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ"
POSTMARK = (
    rb"(?:\xef\xbb\xbf)?From \S* [^\r\n]*\d\d:\d\d[^\r\n]* \d{4}\b|From (?=[ \t]*(?:[\r\n]|$))"
)

_HEADERS = rb"(?:[\w.-]+:[^\r\n]*+(?:\r\n?|\n)(?:[ \t][^\r\n]*+(?:\r\n?|\n))*+)"
_SURE_HEADER = rb"from:[^\r\n]*@|message-id:|mime-version:|received: (?:from|by) "
_SIGNATURES = {
    "compressed": COMPRESSED,
    "zip": rb"PK\x03\x04",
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
