"""Markdown's prose: no code, link targets, images or front matter."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from foretype_corpora.errors import CorpusError
from foretype_corpora.formats.item import MAX_MARKDOWN_NESTING, Item
from foretype_corpora.formats.markup import UNREAD, html_prose, without_links

_TASK_BOX = re.compile(r"^\[[ xX]\] ", re.MULTILINE)  # CommonMark leaves it as text
# Notes apps add `![[picture.png]]`, `[[page|shown words]]` and a callout's `[!note]`.
_NOTE_MARKS = re.compile(
    r"!\[\[[^\[\]\n]+\]\]|\[\[(?:[^\[\]|\n]+\|)?([^\[\]\n]+)\]\]|^\[!\w+\][+-]? ?", re.MULTILINE
)
_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+) *\n(.*?)\n(?:\1|\.\.\.) *(?:\n|\Z)")
_SETTING = re.compile(r"""["']?[\w$.-]+(?: [\w-]+)?["']? ?(?::(?: |$)|=)""")
# Each of these hides all that follows it, up to its closing tag.
_HIDING = "|".join([*sorted(UNREAD), "textarea|iframe|xmp|noembed|noframes|plaintext"])
_HIDING_TAG = re.compile(
    rf"(?i)(?<![`\\])<(/?)({_HIDING})(?=[\s>])(?![^<>]*/>)|(?<!`)<!--|-->|\n[ \t]*\n"
)
_PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_NESTING + 2}).enable(
    ["table", "strikethrough"]
)
# Notes stay where they are written: moving them to the end drops those that nothing refers to.
_PARSER.use(footnote_plugin).disable(["footnote_tail", "footnote_inline"])
for _rule in ("footnote_ref", "footnote_reference_open", "footnote_reference_close"):
    _PARSER.add_render_rule(_rule, lambda *_: "")


def read(item: Item) -> Iterator[str]:
    references: dict[str, object] = {}
    tokens = _PARSER.parse(_escape_bare_tags(_without_front_matter(item.text())), references)
    # Past its limit, the parser drops text without a word.
    if any(token.level > MAX_MARKDOWN_NESTING for token in tokens):
        raise CorpusError("Its lists or quotations are nested too deeply. Rename it to .txt.")
    # Going through HTML treats the tags that Markdown files hold like those of any page.
    page = _PARSER.renderer.render(tokens, _PARSER.options, references)
    yield without_links(_NOTE_MARKS.sub(r"\1", _TASK_BOX.sub("", html_prose(page))))


def _without_front_matter(text: str) -> str:
    """A file may also open with a rule, and have prose before its next one."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return text
    lines = [line for line in found[2].split("\n") if line.strip() and line[0] not in " \t-#[]"]
    sentences = [line for line in lines if line[0].isupper() and line.endswith((".", "!", "?"))]
    is_settings = len(sentences) < len(lines) and all(map(_SETTING.match, lines))
    return text[found.end() :] if is_settings else text


def _escape_bare_tags(text: str) -> str:
    """Keep as text a tag that is only mentioned: one that its paragraph or block never closes."""
    unclosed: dict[str, list[int]] = {}
    inline: list[tuple[str, int]] = []
    bare: list[int] = []
    for found in _HIDING_TAG.finditer(text):
        name, at = (found[2] or "comment").lower(), found.start()
        if found[0].isspace():
            for name, at in reversed(inline):
                if unclosed[name][-1:] == [at]:
                    bare.append(unclosed[name].pop())
            inline.clear()
        elif found[1] or found[0] == "-->":
            del unclosed.setdefault(name, [])[-1:]
        else:
            unclosed.setdefault(name, []).append(at)
            if name != "comment" and text[max(0, at - 40) : at].rstrip(" \t")[-1:] not in "\n>":
                inline.append((name, at))
    cuts = [-1, *sorted([*bare, *chain.from_iterable(unclosed.values())]), len(text)]
    return "&lt;".join(text[start + 1 : end] for start, end in pairwise(cuts))
