"""LaTeX's prose: no preamble, comments, formulas, citations or code. No input is followed."""

import re
from collections.abc import Iterator
from typing import Any

from pylatexenc import latex2text

from foretype_corpora.filetypes import unreadable
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.prose.html import single_spaced
from foretype_corpora.prose.spans import PARAGRAPH_BREAK, prose_of
from foretype_corpora.prose.syntaxes import LATEX


def read(item: Item) -> Iterator[str]:
    source = prose_of(item.text(), LATEX)
    if re.search(r"(?m)^\\(?:bye|input texinfo)\b", source):
        raise unreadable("plain TeX or Texinfo")
    notes: list[str] = []
    writer = latex2text.LatexNodes2Text(_meanings(notes), strict_latex_spaces=True)
    with unpacking("Its LaTeX can't be parsed.", LookupError, TypeError, AttributeError):
        # One at a time, so that a brace that is never closed ends with its paragraph.
        paragraphs = list(map(writer.latex_to_text, re.split(r"\n\s*\n", source)))
    # A citation or a formula leaves a gap before the stop that follows it.
    text = single_spaced(PARAGRAPH_BREAK.join([*paragraphs, *notes]))
    yield re.sub(r" ?\(\)| (?=[.,](?:\s|$))", "", text)


def _meanings(notes: list[str]) -> Any:
    # The library passes itself only to a parameter named l2tobj.
    def last_argument(node: Any, l2tobj: Any) -> str:
        return str(l2tobj.nodelist_to_text(node.nodeargd.argnlist[-1:] if node.nodeargd else []))

    def heading(node: Any, l2tobj: Any) -> str:
        return PARAGRAPH_BREAK + last_argument(node, l2tobj) + PARAGRAPH_BREAK

    def note(node: Any, l2tobj: Any) -> str:
        notes.append(last_argument(node, l2tobj))
        return ""

    meanings = {"section": heading, "item": heading, "footnote": note, "par": PARAGRAPH_BREAK}
    meanings |= {"LaTeX": "LaTeX", "TeX": "TeX"}
    macros = [latex2text.MacroTextSpec(*each) for each in meanings.items()]
    context = latex2text.get_default_latex_context_db()
    context.add_context_category("prose", macros=macros, prepend=True)
    return context
