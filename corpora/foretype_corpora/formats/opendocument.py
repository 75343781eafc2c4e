"""The paragraphs of an OpenDocument text or presentation, with tracked changes accepted."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from foretype_corpora.filetypes import suffix
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.formats.zip import open_zip

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
# Deleted text, other people's comments, and what the program generates.
_UNREAD = re.compile(
    r".*\}(?:tracked-changes|annotation|table-of-content|[a-z]+-index|bibliography"
    r"|note-citation|ruby-text|number|page-number|script)"
)
_CODE_STYLES = ("Preformatted_20_Text", "Source_20_Text")
_DAMAGED = "Not an OpenDocument file, or a damaged or locked one."


def read(item: Item) -> Iterator[str]:
    with unpacking(_DAMAGED, ParseError, LookupError):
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
