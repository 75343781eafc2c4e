"""Markdown's prose: no code, link targets, images or front matter."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from foretype_corpora.formats.html import html_prose
from foretype_corpora.formats.item import Item

# A task's box and a bare address, neither of which CommonMark marks up.
_LEFTOVERS = re.compile(r"^\[[ xX]\] | ?https?://\S*[\w/]", re.MULTILINE)
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_PARSER.use(front_matter_plugin).use(footnote_plugin)
for _rule in ("footnote_ref", "footnote_anchor"):
    _PARSER.add_render_rule(_rule, lambda *_: "")


def read(item: Item) -> Iterator[str]:
    # Going through HTML treats the tags that Markdown files hold like those of any page.
    yield _LEFTOVERS.sub("", html_prose(_PARSER.render(item.text())))
