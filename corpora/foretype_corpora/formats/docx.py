"""A Word document's paragraphs and tables, with tracked changes accepted."""

import re
from collections.abc import Iterator
from xml.parsers.expat import ExpatError

import mammoth

from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.formats.zip import open_zip
from foretype_corpora.prose.html import html_prose

_NO_IMAGES = mammoth.images.img_element(lambda image: {})
_NOTE_LINK = re.compile(r'<a href="#(?:foot|end)note-[^>]*>[^<]*</a>')


def read(item: Item) -> Iterator[str]:
    with unpacking("Not a Word document, or a damaged or locked one.", ExpatError, KeyError):
        open_zip(item).close()
        # Mammoth's raw text joins the words around a line break, so this goes through its HTML.
        page = mammoth.convert_to_html(
            item.stream, convert_image=_NO_IMAGES, include_embedded_style_map=False
        )
    yield html_prose(_NOTE_LINK.sub("", page.value))
