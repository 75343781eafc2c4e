"""reStructuredText's prose: no code, comments, targets or options. No include is followed."""

import re
from collections.abc import Iterator
from textwrap import dedent

from docutils import nodes
from docutils.core import publish_doctree

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.prose.html import single_spaced
from foretype_corpora.prose.spans import without_addresses
from foretype_corpora.prose.syntaxes import RST_CODE_DIRECTIVES, RST_TEXT_ROLES

_SETTINGS = {
    "file_insertion_enabled": False,  # covers include, and the files and addresses of csv-table
    "raw_enabled": False,
    "_disable_config": True,  # a docutils.conf could turn both on again
    "report_level": 1,
    "warning_stream": False,
    "halt_level": 5,
    "syntax_highlight": "none",
    "line_length_limit": 100_000_000,
    "traceback": True,
}
_UNREAD = (
    *(nodes.Invisible, nodes.FixedTextElement, nodes.literal, nodes.math, nodes.image, nodes.label),
    *(nodes.footnote_reference, nodes.citation_reference, nodes.docinfo, nodes.field_name),
    *(nodes.generated, nodes.option_group, nodes.system_message),
)
# Sphinx's roles and directives are unknown to docutils, which hands back their source.
_TEXT_ROLE = re.compile(rf":(?:{RST_TEXT_ROLES}):`([^`<]*)|:[\w:.-]+:`([^`<]+)\s<")
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+)::(.*)\n?((?: +:[\w-]+:.*\n?)*)((?s:.*))")
# Data such as base64. docutils takes time in the square of the length of a run with no space.
_UNBROKEN = re.compile(r"(?<![!-~])[!-~]{1000,}")
_MOST_MARKS = 1000  # on one line, for the same reason


def read(item: Item) -> Iterator[str]:
    source = _UNBROKEN.sub("", item.text())
    for number, line in enumerate(source.split("\n"), 1):
        if len(line) > _MOST_MARKS and sum(map(line.count, "*`|_")) > _MOST_MARKS:
            raise CorpusError(f"Line {number} has too much markup to parse. Rename it to .txt.")
    with unpacking("Its reStructuredText can't be parsed.", LookupError, AssertionError):
        text = _prose(source)
    yield without_addresses(single_spaced(text))


def _prose(source: str) -> str:
    return _text(publish_doctree(source, settings_overrides=_SETTINGS))


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.problematic):
        role = _TEXT_ROLE.match(node.astext())
        return (role[1] or role[2] or "").strip() if role else _without_markup(node.astext())
    if isinstance(node, nodes.system_message) and node.children:
        return _unparsed(node)
    if isinstance(node, nodes.target) and node.children:
        return node.astext()
    if isinstance(node, _UNREAD) or _is_generated(node):
        return ""
    text = "".join(map(_text, node.children))
    if isinstance(node, nodes.line):
        return f"{text}\n"
    return text if isinstance(node, nodes.Inline) else f"\n\n{text}\n\n"


def _without_markup(source: str) -> str:
    """A reference to a target in another file still has its words."""
    return "" if source.startswith((":", "|", "[")) else source.strip("`_*")


def _is_generated(node: nodes.Node) -> bool:
    classes = node["classes"] if isinstance(node, nodes.Element) else []
    return "contents" in classes or "system-messages" in classes


def _unparsed(problem: nodes.system_message) -> str:
    """The prose inside a directive that docutils does not know."""
    if not problem.children[0].astext().startswith("Unknown directive type"):
        return ""
    found = _DIRECTIVE.match(problem.children[-1].astext())
    if not found or re.fullmatch(RST_CODE_DIRECTIVES, found[1]):
        return ""
    opening = found[2].strip() if found[1] in ("seealso", "todo") else ""
    return _prose(f"{opening}\n{dedent(found[4])}")
