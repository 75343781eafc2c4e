"""LaTeX's prose: no preamble, comments, formulas, citations or code. No input is followed."""

import re
from collections.abc import Iterator
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from foretype_corpora.filetypes import unreadable
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.formats.markup import single_spaced

_HEADING_MACROS = (
    *("title", "part", "chapter", "section", "subsection", "subsubsection", "paragraph"),
    *("subparagraph", "caption", "frametitle"),
)
_UNREAD_MACROS = (
    *("cite", "citep", "citet", "citeauthor", "citeyear", "parencite", "textcite", "autocite"),
    *("footcite", "nocite", "ref", "eqref", "pageref", "autoref", "cref", "Cref", "label", "index"),
    *("url", "texttt", "includegraphics", "input", "include", "bibliography", "bibliographystyle"),
    *("usepackage", "documentclass", "pagestyle", "thispagestyle", "author", "date", "thanks"),
    *("vspace", "hspace", "color", "cline", "graphicspath"),
)
# Each macro's arguments, in the parser's notation: "*" and "[" are optional, and "{" is not.
_HEADINGS = dict.fromkeys(_HEADING_MACROS, "*[{")
_NOTES = {"footnote": "[{", "footnotetext": "[{", "marginpar": "[{"}
_LAST_ARGUMENT = {
    **dict.fromkeys(["mbox", "textsf", "textup", "textnormal", "enquote"], "{"),
    **dict.fromkeys(
        ["href", "hypertarget", "hyperlink", "foreignlanguage", "texorpdfstring"], "{{"
    ),
    "hyperref": "[{",
    "multicolumn": "{{{",
    "multirow": "{{{",
    "parbox": "[{{",
}
_UNREAD = {
    **dict.fromkeys(_UNREAD_MACROS, "*[[{"),
    **dict.fromkeys(["setlength", "setcounter", "addtocounter"], "{{"),
    "maketitle": "",
    "addcontentsline": "{{{",
}
_LAYOUT_ARGUMENTS = {"minipage": "[{", "longtable": "[{", "multicols": "{", "otherlanguage": "{"}
# Taken out before parsing, because code and drawings need not be balanced.
_NOT_PROSE = re.compile(
    r"(?P<escape>\\[\\%])|%[^\n]*\n?(?:[ \t]*(?=\S)|(?P<blank>[ \t]*\n))?"
    r"|\\(?:verb\*?|lstinline)(?P<bar>[^\w\s{\[]).*?(?P=bar)|\\url\{[^{}]*\}|(?P<link>\\href)\{[^{}]*\}"
    r"|\\def\\\w+[#\d]*\{(?:[^{}]|\{[^{}]*\})*\}"
    r"|\\begin\{(?P<name>[vV]erbatim|lstlisting|minted|comment|tikzpicture|thebibliography"
    r"|algorithmic|Shaded|displaymath|alignat\*?)\}(?s:.*?)(?:\\end\{(?P=name)\}|\Z)"
)
_BREAK = "\n\n"


def read(item: Item) -> Iterator[str]:
    source = _NOT_PROSE.sub(_kept, item.text())
    if re.search(r"(?m)^\\(?:bye|input texinfo)\b", source):
        raise unreadable("plain TeX or Texinfo")
    body = source.split(r"\begin{document}", 1)[-1].partition(r"\end{document}")[0]
    notes: list[str] = []
    with unpacking("Its LaTeX can't be parsed.", LookupError, TypeError, AttributeError):
        nodes = latexwalker.LatexWalker(body, latex_context=_syntax()).get_latex_nodes()[0]
        text = latex2text.LatexNodes2Text(
            _meanings(notes), math_mode="remove", strict_latex_spaces=True
        ).nodelist_to_text(nodes)
    # A citation or a formula leaves a gap before the stop that follows it.
    yield re.sub(r" ?\(\)| (?=[.,](?:\s|$))", "", single_spaced(_BREAK.join([text, *notes])))


def _kept(found: re.Match[str]) -> str:
    return found["escape"] or (r"\href{}" if found["link"] else _BREAK if found["blank"] else "")


def _syntax() -> Any:
    arguments = _HEADINGS | _NOTES | _LAST_ARGUMENT | _UNREAD
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "prose",
        macros=[macrospec.MacroSpec(*each) for each in arguments.items()],
        environments=[macrospec.EnvironmentSpec(*each) for each in _LAYOUT_ARGUMENTS.items()],
        prepend=True,
    )
    return context


def _meanings(notes: list[str]) -> Any:
    # The library passes itself only to a parameter named l2tobj.
    def last_argument(node: Any, l2tobj: Any) -> str:
        return str(l2tobj.nodelist_to_text(node.nodeargd.argnlist[-1:] if node.nodeargd else []))

    def heading(node: Any, l2tobj: Any) -> str:
        return _BREAK + last_argument(node, l2tobj) + _BREAK

    def note(node: Any, l2tobj: Any) -> str:
        notes.append(last_argument(node, l2tobj))
        return ""

    meanings = {
        **dict.fromkeys(_HEADINGS, heading),
        **dict.fromkeys(_NOTES, note),
        **dict.fromkeys(_LAST_ARGUMENT, last_argument),
        **dict.fromkeys(_UNREAD, ""),
        "item": heading,
        "par": _BREAK,
        "LaTeX": "LaTeX",
        "TeX": "TeX",
    }
    context = latex2text.get_default_latex_context_db()
    context.add_context_category(
        "prose",
        macros=[latex2text.MacroTextSpec(*each) for each in meanings.items()],
        specials=[latex2text.SpecialsTextSpec("&", _BREAK)],
        prepend=True,
    )
    return context
