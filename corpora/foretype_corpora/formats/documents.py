"""Web pages, and the documents and books that are made of HTML or XML."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ExpatError
from zipfile import ZipFile

from foretype_corpora.corpus import Text
from foretype_corpora.decoding import declared_encoding
from foretype_corpora.errors import CorpusError
from foretype_corpora.filetypes import suffix
from foretype_corpora.formats.chats import is_chat_page, page_messages
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.formats.plain import without_boilerplate
from foretype_corpora.formats.reading import open_zip
from foretype_corpora.prose.html import html_prose

_CHARSET = re.compile(
    rb"""<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE
)


def read_html(item: Item) -> Iterator[Text]:
    """A web page's prose: no scripts, styles, menus or code."""
    page = decode_page(item.stream.read(), item)
    return page_messages(page) if is_chat_page(page) else without_boilerplate([html_prose(page)])


def decode_page(data: bytes, item: Item) -> str:
    label = _CHARSET.search(re.sub(rb"(?s)<!--.*?(?:-->|$)", b"", data[:8192]))
    declared = declared_encoding(label[1].decode().lower() if label else None)
    if declared and declared.startswith("utf-16"):
        declared = "utf-8"  # as in browsers: a label that could be read as ASCII is not in UTF-16
    return item.decode(data, declared)


_RUBY = ("rt", "rp")  # the readings that Japanese books print above a word


def read_epub(item: Item) -> Iterator[str]:
    """An EPUB book's chapters, in reading order."""
    with (
        unpacking("Not an EPUB book, or a damaged one.", ParseError, LookupError),
        open_zip(item) as book,
    ):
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


_NOTE_LINK = re.compile(r'<a href="#(?:foot|end)note-[^>]*>[^<]*</a>')


def read_docx(item: Item) -> Iterator[str]:
    """A Word document's paragraphs and tables, with tracked changes accepted."""
    import mammoth

    no_images = mammoth.images.img_element(lambda image: {})
    with unpacking("Not a Word document, or a damaged or locked one.", ExpatError, KeyError):
        open_zip(item).close()
        # Mammoth's raw text joins the words around a line break, so this goes through its HTML.
        page = mammoth.convert_to_html(
            item.stream, convert_image=no_images, include_embedded_style_map=False
        )
    yield html_prose(_NOTE_LINK.sub("", page.value))


_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
# Deleted text, other people's comments, and what the program generates.
_UNREAD = re.compile(
    r".*\}(?:tracked-changes|annotation|table-of-content|[a-z]+-index|bibliography"
    r"|note-citation|ruby-text|number|page-number|script)"
)
_CODE_STYLES = ("Preformatted_20_Text", "Source_20_Text")


def read_opendocument(item: Item) -> Iterator[str]:
    """The paragraphs of an OpenDocument text or presentation, with tracked changes accepted."""
    with unpacking(
        "Not an OpenDocument file, or a damaged or locked one.", ParseError, LookupError
    ):
        if suffix(item.name) == ".fodt":
            content = item.stream.read()
        else:
            with open_zip(item) as document:
                content = document.read("content.xml")
        paragraphs = list(_paragraphs(fromstring(content).findall("{*}body")[0]))
    yield "\n\n".join(filter(None, paragraphs))


def _paragraphs(element: Element) -> Iterator[str]:
    """A note or a text box comes after the paragraph that it is anchored in."""
    if _is_unread(element):
        return
    if element.tag in _PARAGRAPHS:
        yield re.sub(" {2,}", " ", "".join(_runs(element))).strip()
    for child in element:
        yield from _paragraphs(child)


def _runs(element: Element) -> Iterator[str]:
    yield re.sub(r"[\n\t]", " ", element.text or "")
    for child in element:
        if child.tag in _SPACES:
            yield _SPACES[child.tag]
        elif child.tag.startswith(_TEXT) and child.tag != f"{_TEXT}note" and not _is_unread(child):
            yield from _runs(child)
        yield re.sub(r"[\n\t]", " ", child.tail or "")


def _is_unread(element: Element) -> bool:
    return bool(_UNREAD.fullmatch(element.tag)) or element.get(f"{_TEXT}style-name") in _CODE_STYLES
