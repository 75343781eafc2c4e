"""Markdown's syntax: CommonMark by markdown-it-py, with tables, notes, admonitions and formulas."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from foretype_corpora.prose.html import BLOCK_TAGS, UNREAD_TAGS
from foretype_corpora.prose.spans import (
    PARAGRAPH_BREAK,
    Role,
    Rule,
    Rules,
    Section,
    Span,
    part_end,
    section_of,
)
from foretype_corpora.prose.syntaxes import (
    FORMULAS,
    REST_OF_PARAGRAPH,
    UNFINISHED_CODE,
    UNFINISHED_FORMULA,
)

_DEEPEST = 100  # a quotation counts once, and a list twice
_HIDDEN_BLOCKS = ("fence", "code_block", "definition")
_INLINE_SIGN = re.compile(r"[\\`*_~\[<&$]")
_PLAIN_LINES = re.compile(r"(?:[^\W\d_][^\\`*_~\[<&$|{\n]*+(?:\n|\Z))++\n*")
_TAB, _DEFINITION = re.compile(r'(?m)^( *)===(?= ")'), re.compile(r"(?m)^:(?= +\S)")
_BLOCK_OPENING = re.compile(r"\n[ \t]*(?:```|~~~|>)")
_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+) *\n(.{0,20000}?)\n(?:\1|\.\.\.) *(?=\n|\Z)")
_SETTING = re.compile(r"""["']?[\w$.-]+(?: [\w-]+)?["']? ?(?::(?: |$)|=)""")

# What the parser passes on as it is: HTML, and the marks of notes apps and site generators.
_UNREAD = "|".join([*sorted(UNREAD_TAGS), "textarea", "iframe"])
_EXTENSIONS = Rules(
    r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->",
    rf"<(?i:(?P<tag>{_UNREAD})(?=[\s>])(?:[^<]++|<(?!/?(?P=tag)\b))*+</(?P=tag)\s*>)",
    Rule(rf"<(?i:code)\b[^<>]*>{REST_OF_PARAGRAPH}", Role.UNCLOSED),
    # A tag that is never closed is only being mentioned.
    Rule(rf"<(?:!--|(?i:{_UNREAD})>)", Role.UNCLOSED, None),
    Rule(rf"<(?=(?i:{_UNREAD})\s)[^<>]*>", Role.UNCLOSED),
    Rule(r"<(?i:br) ?/?>", reads_as="\n"),
    Rule(rf"<(?=/?(?i:{BLOCK_TAGS})\b)(?:{open_tag[1:]}|{close_tag[1:]})", reads_as="\n\n"),
    rf"<(?:{open_tag[1:]}|{close_tag[1:]}|[!?][a-zA-Z][^<>]*>)",
    Rule(r"<[a-zA-Z]\w* [\w-]+=[^<>\n]*$", Role.UNFINISHED),
    *FORMULAS,
    UNFINISHED_FORMULA,
    r"\[(?:\^[^\s\[\]]+|-?@\w[^\[\]\n]*)\](?!\()",  # a note's mark, or a citation
    r"\{[{%]<? ?highlight\b(?:[^{]++|\{(?![{%]<? ?(?:end|/)?highlight))*+"
    r"\{[{%]<? ?(?:end|/)highlight[^{}]*\}+",
    Rule(rf"\{{[{{%]<? ?highlight\b{REST_OF_PARAGRAPH}", Role.UNCLOSED),
    Rule(r"\[(?:(?<=[-*+.)] \[)[ xX]\]|!\w+\][+-]?)(?: |$)", Role.BREAK),
    r"\[\[(?:[^\[\]|\n]+\|)?(?=[^\[\]\n]+\]\])",
    r"\]\]",
    Rule(r"\]\([^()\s]*$", Role.UNFINISHED),
    r"\{(?:[{%][^{}\n]*[%}]|[#.][^{}\n]*)\}",
    r"^:::.*",
    UNFINISHED_CODE,
)


def markdown(text: str, start: int, longest: int) -> Section:
    """The `Syntax` of Markdown."""
    if start == 0 and (front := _front_matter(text)):
        return Section(front.end, [front])
    end = part_end(text, start, longest)
    if _PLAIN_LINES.fullmatch(text, start, end):  # most paragraphs, which need no parser
        spans = list(_line_ends(text, start, start + len(text[start:end].rstrip())))
    else:
        spans = list(_blocks(text, start, end))
        end = max([end, *(span.end for span in spans)])
        end, extensions = _extensions(text, start, end, spans)
        spans = extensions + spans
    if start == 0 and text.startswith(("---", "+++")):  # it may yet become front matter
        spans.insert(0, Span(0, 0, Role.UNCLOSED))
    return section_of(text, start, end, spans)


def _front_matter(text: str) -> Span | None:
    """The settings that open a file, unless they are prose between two rules."""
    found = _FRONT_MATTER.match(text)
    unclosed = None if found else re.match(rf"(---|\+\+\+) *\n(.{REST_OF_PARAGRAPH})", text)
    if not (found := found or unclosed):
        return None
    lines = [line for line in found[2].split("\n") if line.strip() and line[0] not in " \t-#[]"]
    sentences = [line for line in lines if line[0].isupper() and line.endswith((".", "!", "?"))]
    if len(sentences) < len(lines) and all(map(_SETTING.match, lines)):
        return Span(0, found.end(), Role.UNCLOSED if unclosed else Role.HIDDEN)
    return None


def _blocks(text: str, start: int, end: int) -> Iterator[Span]:
    # MkDocs's tabs nest as its admonitions do, and Pandoc's definitions as a list's items.
    source = _DEFINITION.sub("-", _TAB.sub(r"\1!!!", text[start:end]))
    tokens: list[Token] = []
    # A part that begins inside a long list can't tell code by its indentation.
    parser = _parser(indented_code=not start or not source[0].isspace())
    parser.block.parse(source, parser, {}, tokens)
    if any(token.level > _DEEPEST for token in tokens):
        return  # the parser has dropped some, so all is taken as prose
    lines = list(accumulate((len(line) + 1 for line in source.split("\n")), initial=start))
    done = start
    for token in tokens:
        if token.map is None or token.type not in ("inline", *_HIDDEN_BLOCKS):
            continue
        first, last = max(lines[token.map[0]], done), lines[token.map[1]] - 1
        if token.type == "fence" and last >= end - 1:
            last = _fence_end(text, first, token)
        if token.type in _HIDDEN_BLOCKS:
            yield from _markers(text, done, first)
            yield Span(first, done := last)
        elif place := _place_of(token.content, text, first, last):
            yield from _markers(text, done, place[0])
            yield from _inline(text, *place)
            done = place[1]
    yield from _markers(text, done, end)


def _fence_end(text: str, start: int, fence: Token) -> int:
    """The end of a fence that reaches its part's end. One in a list ends with the list."""
    closer = rf"{fence.markup}{fence.markup[0]}*[ \t]*$"
    ends = rf"\n[ \t>]*{closer}|(?=\n[^\s>])" if fence.level else rf"\n {{0,3}}{closer}"
    found = re.compile(ends, re.MULTILINE).search(text, start)
    return found.end() if found else len(text)


def _place_of(content: str, text: str, start: int, end: int) -> tuple[int, int] | None:
    """Where a paragraph, a heading or a cell stands. The parser tells only its lines."""
    first = None
    for piece in re.findall(r"\S(?:[^|\n]*[^|\s])?", content):
        if (start := text.find(piece, start, end)) < 0:
            return None  # a title that the parser made up
        first = start if first is None else first
        start += len(piece)
    return None if first is None else (first, start)


def _markers(text: str, start: int, end: int) -> Iterator[Span]:
    for found in re.compile(r"\S.*").finditer(text, start, end):
        yield Span(*found.span(), Role.BREAK)


def _line_ends(text: str, start: int, end: int) -> Iterator[Span]:
    """A paragraph's line ends read as spaces, unless two spaces come before one."""
    for found in re.compile(r"\n[ \t>]*").finditer(text, start, end):
        at = found.start()
        yield Span(at, at + 1, Role.STYLE, "\n" if text.endswith("  ", start, at) else " ")
        if ">" in found[0]:
            yield Span(at + 1, found.end(), Role.GAP)
    yield Span(end, end, Role.STYLE, PARAGRAPH_BREAK)


def _inline(text: str, start: int, end: int) -> Iterator[Span]:
    source, tokens = text[start:end], list[Token]()
    if _INLINE_SIGN.search(source):
        parser = _parser(indented_code=True)
        parser.inline.parse(source, parser, {"references": _AnyReference()}, tokens)
    for token in tokens:
        if token.map is None or token.type == "text":
            continue
        first, last = start + token.map[0], start + token.map[1]
        if token.type == "link_open" and "label_end" in token.meta:
            if (label_end := start + token.meta["label_end"]) + 1 < last:  # `[sic]` is no link
                yield from (Span(first, first + 1, Role.GAP), Span(label_end, last))
        elif token.type == "hardbreak" or token.info == "escape":
            yield Span(first, last, Role.STYLE, token.content or "\n")
        elif token.tag in ("em", "strong", "s"):
            yield Span(first, last, Role.STYLE)
        elif token.type != "link_close":
            yield Span(first, last, reads_as=token.content if token.info == "entity" else "")
    if source.startswith("|"):  # the rows of a long table, in a part without its head
        cells = re.compile(r"\|").finditer(text, start, end)
        yield from (Span(*found.span(), Role.BREAK, PARAGRAPH_BREAK) for found in cells)
    yield from _line_ends(text, start, end)


def _extensions(text: str, start: int, end: int, parsed: list[Span]) -> tuple[int, list[Span]]:
    """The part's true end, and what `_EXTENSIONS` find outside code and links' targets."""
    found: list[Span] = []
    hidden = sorted(span[:2] for span in parsed if span.role is Role.HIDDEN)
    for first, last in [*hidden, (end, end)]:
        for span in _EXTENSIONS.spans(text, start, first):
            found.append(span)
            if span.role is not Role.UNFINISHED:
                start = span.end
                # The parser was misled if it took a line of this for a fence or a quotation.
                if span.end > end or _BLOCK_OPENING.search(text, span.start, span.end):
                    return span.end, found
        start = max(start, last)
    return end, found


class _AnyReference(dict[str, dict[str, str]]):
    """Takes every link's label to be defined, since its definition is in another part."""

    def get(self, *_: object) -> dict[str, str]:
        return {"href": "", "title": ""}


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    options = {"maxNesting": _DEEPEST + 2, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.use(footnote_plugin).use(admon_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False)  # `$5 or $6` is prose
    # These may run past a part, or refer to another. `_EXTENSIONS` has them.
    parser.disable(["html_block", "math_block", "footnote_inline", "footnote_ref"])
    if not indented_code:
        parser.disable("code")
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name not in ("text", "newline", "html_inline"):
            ruler.at(name, _with_places(rule, name))
    return parser


def _with_places(
    rule: Callable[[StateInline, bool], bool], name: str
) -> Callable[[StateInline, bool], bool]:
    """An inline rule that also notes where its tokens came from, which the parser does not."""

    def placed(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if name == "math_inline" and "$$" in state.src[max(start - 1, 0) : start + 2]:
            return False
        if not rule(state, silent):
            return False
        for token in state.tokens[count:]:
            if token.map is None and token.type not in ("softbreak", "html_inline"):
                token.map = [start, state.pos]
                if name == "link" and token.type == "link_open":
                    token.meta["label_end"] = state.md.helpers.parseLinkLabel(state, start)
        return True

    return placed
