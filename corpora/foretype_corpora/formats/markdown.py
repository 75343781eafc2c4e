"""Markdown's prose: no code, link targets, images or front matter."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.html import html_prose
from foretype_corpora.formats.item import Item
from foretype_corpora.formats.limits import MAX_MARKDOWN_NESTING

# A task's box and a bare address, neither of which CommonMark marks up.
_LEFTOVERS = re.compile(r"^\[[ xX]\] | ?https?://\S*[\w/]", re.MULTILINE)
_PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_NESTING + 2}).enable(
    ["table", "strikethrough"]
)
_PARSER.use(front_matter_plugin).use(footnote_plugin)
for _rule in ("footnote_ref", "footnote_anchor"):
    _PARSER.add_render_rule(_rule, lambda *_: "")


def read(item: Item) -> Iterator[str]:
    references: dict[str, object] = {}
    tokens = _PARSER.parse(item.text(), references)
    # Past its limit, the parser drops text without a word.
    if any(token.level > MAX_MARKDOWN_NESTING for token in tokens):
        raise CorpusError("Its lists or quotations are nested too deeply. Rename it to .txt.")
    # Going through HTML treats the tags that Markdown files hold like those of any page.
    page = _PARSER.renderer.render(tokens, _PARSER.options, references)
    yield _LEFTOVERS.sub("", html_prose(page))
