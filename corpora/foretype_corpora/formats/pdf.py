"""The text of a PDF, without its running heads and page numbers."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, PyPdfError

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.prose.html import valid_text

# Without a handler, each flaw that the library mends would be printed over the user's screen.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

# On a damaged file, the library also lets Python's own errors through.
_DAMAGE = (PyPdfError, LookupError, TypeError, AttributeError, AssertionError, ArithmeticError)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ENDS_A_SENTENCE = re.compile(r"[.!?:。][\"'”’»)]*$")
_MARGIN_LINES = 2


def read(item: Item) -> Iterator[str]:
    with unpacking("Not a PDF, or a damaged one.", *_DAMAGE):
        try:
            texts = [page.extract_text() for page in pypdf.PdfReader(item.stream).pages]
        except (FileNotDecryptedError, DependencyError) as error:
            raise CorpusError("The PDF is encrypted. Save a copy without a password.") from error
    pages = [list(filter(None, map(str.strip, text.splitlines()))) for text in texts]
    if not any(pages):
        raise CorpusError("The PDF has no text, only pictures of it. Run it through OCR first.")
    if blank := pages.count([]):
        item.note(
            f"No text on {blank:,} of {len(pages):,} pages. If they are scans, they need OCR."
        )
    item.allowance.spend(sum(map(len, texts)))
    text = valid_text("".join(_with_paragraph_breaks(list(_body_lines(pages)))))
    text = re.sub(r" ?\xad\s*", "", text)  # a soft hyphen
    yield _LIGATURE.sub(lambda found: normalize("NFKC", found[0]), text)


def _body_lines(pages: list[list[str]]) -> Iterator[str]:
    """A line at a page's edge is dropped if it is a number, or recurs but for its numbers."""
    edges = Counter(
        shape
        for lines in pages
        for shape in set(map(_shape, lines[:_MARGIN_LINES] + lines[-_MARGIN_LINES:]))
    )
    for lines in pages:
        for number, line in enumerate(lines):
            at_edge = number < _MARGIN_LINES or number >= len(lines) - _MARGIN_LINES
            recurs = edges[_shape(line)] >= max(min(3, len(pages)), 2) and not line.endswith(".")
            if not (at_edge and (recurs or line.strip("-–— ").isdecimal())):
                yield line


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def _with_paragraph_breaks(lines: list[str]) -> Iterator[str]:
    """A PDF marks no paragraphs, but the last line of one stops short of the margin."""
    full = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        room = 0.9 if _ENDS_A_SENTENCE.search(line) else 0.6
        ends = len(line) < room * full and not following[:1].islower()
        yield line + ("\n\n" if ends else "\n")
