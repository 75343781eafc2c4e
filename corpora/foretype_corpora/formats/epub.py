"""An EPUB book's chapters, in reading order."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import ZipFile

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.html import decode_page
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.formats.plain import without_boilerplate
from foretype_corpora.formats.zip import open_zip
from foretype_corpora.prose.html import html_prose

_RUBY = ("rt", "rp")  # the readings that Japanese books print above a word
_DAMAGED = "Not an EPUB book, or a damaged one."


def read(item: Item) -> Iterator[str]:
    with unpacking(_DAMAGED, ParseError, LookupError), open_zip(item) as book:
        chapters = _chapters(book)
        if not _encrypted(book).isdisjoint(chapters):
            raise CorpusError("The book is locked with DRM. Give a copy that is not.")
        texts = [html_prose(decode_page(book.read(name), item), _RUBY) for name in chapters]
    return without_boilerplate(["\n\n".join(texts)])


def _chapters(book: ZipFile) -> list[str]:
    """The spine's pages, less the table of contents. Each is a name inside the archive."""
    container = fromstring(book.read("META-INF/container.xml"))
    path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = fromstring(book.read(path))
    pages = {
        entry.get("id"): posixpath.join(posixpath.dirname(path), unquote(entry.attrib["href"]))
        for entry in package.iterfind("{*}manifest/{*}item")
        if "html" in entry.get("media-type", "")
        and "nav" not in entry.get("properties", "").split()
    }
    spine = (entry.get("idref") for entry in package.iterfind("{*}spine/{*}itemref"))
    return list(dict.fromkeys(posixpath.normpath(pages[key]) for key in spine if key in pages))


def _encrypted(book: ZipFile) -> set[str]:
    if "META-INF/encryption.xml" not in book.namelist():
        return set()
    listing = fromstring(book.read("META-INF/encryption.xml"))
    return {unquote(entry.get("URI", "")) for entry in listing.iterfind(".//{*}CipherReference")}
