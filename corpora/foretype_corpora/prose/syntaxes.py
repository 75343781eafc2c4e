"""The syntax of each kind of text. Markdown's is in `markdown`, which is slow to import."""

import re
from functools import cache

from foretype_corpora.prose import LIST_MARKER
from foretype_corpora.prose.spans import PARAGRAPH_BREAK as BREAK
from foretype_corpora.prose.spans import Role, Rule, Rules

SCISSORS = " ------------------------ >8 ------------------------"
REST_OF_PARAGRAPH = r".*+(?:\n(?![ \t]*\n).*+)*+"
UNFINISHED_CODE = Rule(r"`(?<![`\\]`).*", Role.UNFINISHED)

# Markdown and Org take TeX's formulas too. Where the marks may be prose's own, as in `\[sic\]` or
# `5 $ or 6 $`, or a blank line may be the end, it takes one of TeX's signs to make a formula.
_SIGN = r"(?:[=^_{+<]|\\[a-zA-Z])"
_BRACKETED = r"(?:[^\\\n]|\\[^()\[\]]|\n(?![ \t]*\n))"
FORMULAS = (
    r"\\begin\{(?P<math>\w+\*?)\}(?s:.*?)(?:\\end\{(?P=math)\}|(?=\n\n|\Z))",
    rf"\\[(\[](?:(?=\n|{_BRACKETED}*?{_SIGN})|(?!{_BRACKETED}*?\w{{3}})){_BRACKETED}*+\\[)\]]",
    r"\$\$(?:[^$\n]++|\$(?!\$)|\n(?![ \t]*$))++\$\$",
    r"\$\$(?<![^\n]\$\$)[ \t]*$(?:\n[ \t]*+[^$\n]++"
    rf"|\n[ \t]*+(?=\n\s*+(?:[^$\n]*{_SIGN}|\$\$(?:\n\n|\n?\Z)))){{1,200}}+\n\$\$",
    Rule(rf"\$\$(?=\\|[ \t]*$)(?<![^\n]\$\$){REST_OF_PARAGRAPH}", Role.UNCLOSED),
    Rule(r"(?=\$\$)", Role.UNCLOSED),  # `$$ is money`, unless a later line closes it
    rf"\$(?<!\S\$)(?<!\d \$) (?=[^$\n]*{_SIGN})[^$\n]++(?<= )\$(?!\w)",
)
UNFINISHED_FORMULA = Rule(r"(?:\$|\\[(\[] ?)\\[a-zA-Z].*", Role.UNFINISHED)

_REST = r"(?s:.*)"
_ITEM = Rule(rf"^[ \t>]*(?:#{{1,6}}|{LIST_MARKER}(?: \[[ xX-]\])?) ", Role.BREAK, "\n")
_FENCES = (
    r"^[ \t>]*(?P<fence>`{3,}+)[^`\n]*$(?:\n(?![ \t>]*(?P=fence)|diff --git ).*+)*+"
    r"\n[ \t>]*`+[ \t]*$",
    Rule(rf"^[ \t>]*`{{3,}}+(?=[^`\n]*$){REST_OF_PARAGRAPH}", Role.UNCLOSED),
)
_CODE = r"`(?<![`\\]`)(?P<ticks>`*+).{1,300}?(?:\n.{1,300}?)??(?<!`)`(?P=ticks)(?!`)"
_DIFF = rf"^diff --git {_REST}"
_ENCRYPTED = (
    r"^[ \t]*-----BEGIN PGP (?!SIGNED).*+(?:\n[ \t]*(?:\S*|\w+: .*)$)*+(?:\n[ \t]*-----END PGP .*)?"
)

NO_PROSE = Rules(r"(?s:.+)")
TEXT = Rules(*_FENCES, _ENCRYPTED, _ITEM, Rule(r"^>[ >]*", Role.GAP))

MAIL = Rules(
    r"\A(?:From .*\n)?(?=(?:[\w-]+:.*\n)*?(?i:from|to|subject|date):)"
    r"[\w-]+:.*(?:\n(?:[\w-]+:|[ \t]+\S|--text follows this line--).*)*+",
    r"^(?:[ \t]*>.*|On .{0,200} wrote:$)",
    rf"^(?:-- $|-+ ?(?i:(?:original|forwarded) message)\b){_REST}",
    *(_DIFF, *_FENCES, _ENCRYPTED, _ITEM, _CODE, UNFINISHED_CODE),
)


@cache
def commit_syntax(comment: str) -> Rules:
    """A message of git's, whose comments begin with `comment`, or of Jujutsu's."""
    return Rules(
        rf"^(?:{re.escape(comment)}|JJ:)(?:(?:{SCISSORS}| ignore-rest){_REST}|.*)",
        # Trailers such as `Signed-off-by:` are a paragraph of their own, and never the subject.
        r"^(?<=\n\n)(?:[\w-]+: .*\n){0,20}?[A-Z][a-z]+(?:-[A-Za-z]+)+: .*(?:\n[\w-]+: .*)*+",
        rf"^(?<=\n\n)(?: {{4}}|\t)(?![ \t]*{LIST_MARKER} ).*(?:\n+(?: {{4}}|\t).*)*+",
        *(_DIFF, *_FENCES, _ITEM, _CODE, UNFINISHED_CODE),
    )


# docutils tells no columns, knows none of Sphinx's directives, and is quadratic in a paragraph.
_CODE_DIRECTIVES = (
    r"[\w:-]*(?:code|include|test|graph|plot|python|summary|list|index|literal)[\w:-]*"
    r"|jupyter[\w-]*|exec\w*|prompt|console|tikz|toctree|mermaid|uml|math|raw|image|contents|meta"
)
_TEXT_ROLES = "term|dfn|abbr|guilabel"
_ADMONITIONS = "note|tip|hint|important|attention|caution|warning|danger|error|todo|seealso"
_BLANK_LINES = r"(?:\n[ \t]*+(?=\n))*+\n"

RST = Rules(
    # Prose may follow a footnote's label or an admonition's name, and most directives' options.
    Rule(rf"^[ \t]*\.\. +(?:\[[^\]\n]+\] |(?:{_ADMONITIONS})::)", Role.BREAK, BREAK),
    rf"^[ \t]*\.\. +(?:list-table|(?!(?:{_CODE_DIRECTIVES})::)[\w:-]+)::.*(?:\n +:[\w-]+:.*)*+",
    r"^[ \t]*\.\.$(?=\n[ \t]*\n)",  # an empty comment, which a quotation may follow
    # Other directives and comments, a block after `::`, and a doctest.
    rf"^(?P<margin>[ \t]*+)\.\.(?!\S).*(?:{_BLANK_LINES}(?P=margin)[ \t].*)*+",
    rf":(?<=::)[ \t]*(?=\n[ \t]*\n){_BLANK_LINES}(?P<indent>[ \t]++).*"
    rf"(?:{_BLANK_LINES}(?P=indent).*)*+",
    rf"^[ \t]*>>> {REST_OF_PARAGRAPH}",
    r"^[ \t]*+[!-~]{1000,}",  # data, such as base64
    # A title's underline, a table's rules, a field's name and a line block's bar.
    Rule(r"^[ \t]*(?:[-=~^\"'`#*+_]{3,}[-=+ ]*$|:[^:`\n]+:(?: |$))", Role.BREAK, BREAK),
    Rule(r"\|(?<!\S\|)(?!\S)", Role.BREAK, BREAK),
    _ITEM,
    # Code, roles, a link's target, a substitution and a footnote's mark.
    r"``(?=\S)[^\n]{1,300}?(?:\n[^\n]{1,300}?)??``",
    rf":(?:(?:{_TEXT_ROLES}):`|[\w:.-]{{1,60}}+(?<=:)`(?:(?=[^`<]++(?<=\s)<)|[^`]{{0,300}}+`))",
    r"<[^<>`]{1,2000}>`_*",
    r"\|[^|\s][^|\n]{0,80}(?<=\S)\|_*",
    r"\[[\w#*.-]+\]_",
    Rule(r"``.*", Role.UNFINISHED),
    Rule(r"`_*|_(?<=[^\W_]_)_?(?!\w)", Role.GAP),
    Rule(r"\\ ?", Role.STYLE),
)

_ORG_BLOCKS = "src|example|export|comment"

ORG = Rules(
    # A heading that is commented out, or that org-crypt decrypts, takes its subtree with it.
    r"^(?P<stars>\*++) +(?:(?:[A-Z]+ +)?(?:\[#\w\] +)?COMMENT\b|(?=.*:crypt:)).*"
    r"(?:\n(?:(?!\*+ )|(?=(?P=stars)\*)).*)*+",
    Rule(r"^\*+ +(?:(?:TODO|DONE|NEXT|WAITING|CANCELL?ED)\b *)?(?:\[#\w\] *)?", Role.BREAK, "\n* "),
    # Blocks, drawers, and the lines that hold keywords, comments, output or planning.
    rf"^[ \t]*(?i:#\+begin_(?P<block>{_ORG_BLOCKS})\b.*"
    r"(?:\n(?!\*+ |[ \t]*#\+(?:begin|end)_(?P=block)).*)*+\n[ \t]*#\+end_.*)",
    Rule(rf"^[ \t]*(?i:#\+begin_(?:{_ORG_BLOCKS}))\b.*(?:\n(?!\*+ |[ \t]*\n).*)*+", Role.UNCLOSED),
    r"^[ \t]*(?i::(?:properties|logbook|results):(?:\n(?!\*+ ).*){0,200}?\n[ \t]*:end:)",
    Rule(r"^[ \t]*(?:(?i:#\+(?:title|caption):)|\[fn:[\w-]+\] |[-+|]{5,}$)", Role.BREAK, BREAK),
    r"^[ \t]*(?:#\+.*|[#:](?: .*)?$|:[\w-]+:(?: .*)?$|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK): .*)",
    r'^[ \t]*- State "\w+".*',
    _ENCRYPTED,
    Rule(_ITEM.pattern, Role.BREAK, BREAK),
    Rule(r"\|(?<!\S\|)", Role.BREAK, BREAK),
    # Tags, links' targets, notes' marks, time stamps, formulas and code.
    r":(?<=[ \t]:)[\w@#%:]+:[ \t]*$",
    r"\[\[[^\[\]]+\][\[\]]",
    r"\]\]",
    r"\[(?:fn:[\w-]+|cite[:/][^\[\]\n]*|\d*[/%]\d*)\]",
    r"[<\[]\d{4}-\d\d-\d\d[^<>\[\]\n]*[>\]](?:--(?=[<\[]\d))?",
    r"<<[^<>\n]+>>",
    *FORMULAS,
    rf"\\(?:\\$|[(\[]{_BRACKETED}*+\\[)\]])",
    r"\$(?<![\w$]\$)[^\s$][^$\n]*+(?:\n[^$\n]++)?(?<=\S)\$(?!\w)",
    UNFINISHED_FORMULA,
    r"\b(?:src|call)_[\w-]++(?:\[[^\[\]\n]*\])?(?:\{(?:[^{}\n]|\{[^{}\n]*\})*+\}|\([^()\n]*\))",
    r"@@[\w-]+:[^@\n]*@@",
    r"\{\{\{[^{}\n]*\}\}\}",
    r"(?P<mark>[=~])(?<![\w=~].)(?=\S)[^\n]{0,200}?(?<=\S)(?P=mark)(?!\w)",
)


def _braces(depth: int) -> str:
    """A pattern for a group in braces with groups inside it, all within one paragraph."""
    inner = f"|{_braces(depth - 1)}" if depth else ""
    return rf"\{{(?:[^{{}}\\\n]++|\\.|\\?\n(?![ \t]*\n){inner})*+\}}"


_GROUP, _OPTIONS = _braces(4), r"(?:\[[^\[\]\n]*\]|<[\d,+|-]+>)*+"
_UNREAD_MACROS = (
    r"[a-zA-Z]*[cC]ite[a-z]*|(?!h(?:yper)?ref)[a-zA-Z]*[rR]ef(?:range)?|label|index|url|path|texttt"
    r"|include\w*|input\w*|lst\w+|mintinline|bibliography\w*|usepackage|\w*pagestyle|author|date"
    r"|ensuremath|ce|SI|si|qty|[gG]ls\w*|ac[slfp]?"
    r"|thanks|[vh]space|color|cline|graphicspath|set(?:length|counter)|addto\w+|addcontentsline"
    r"|(?:re)?new(?:command(?:\\\w+)?|environment|theorem|columntype)|[egx]?def\\\w+[#\d]*"
)
_HEADING_MACROS = r"(?:frame(?:sub)?)?title|part|chapter|(?:sub)*(?:section|paragraph)|caption"
# Packages and authors name their own after the standard ones: `IEEEeqnarray`, `dmath`, `pycode`.
_UNREAD_ENVIRONMENTS = (
    r"(?=\w*?(?i:verbatim|listing|minted|code(?:block|box)?\b|console|tikz|picture|algorithm|alltt"
    r"|math\b|equation|eqn|align|gather|multline|matrix|cases\b))\w++"
    r"|comment|thebibliography|Shaded|filecontents|empheq|prooftree|forest|array"
)
_KEY, _MEASURE = r"[a-zA-Z\d./-]*+[:_][\w:./-]++", r"-?[\d.]+(?:pt|[cm]m|in|e[mx]|\\[a-z]+)"
_IF = r"if(?!f\b|thenelse)[a-zA-Z@]*"
_FORMULA = rf"(?:[^$\\\n]++|\\(?:text[a-z]*|[hm]box){_GROUP}|\\[^)\]\n]|\\?\n(?![ \t]*\n))*+"

# The reader hands what these keep to pylatexenc, which can't tell where an unclosed construct ends.
LATEX = Rules(
    r"%.*(?:\n[ \t]*(?=\S))?",  # it joins the next line to its own
    # The preamble, what follows the end, code, and text that is switched off.
    r"(?:\A(?=\\input)|\\documentclass)(?:[^\\]++|\\(?!begin\{document\}|documentclass))*+"
    r"\\begin\{document\}",
    rf"\\end\{{document\}}{_REST}",
    r"\\(?:verb\*?|lstinline(?:\[.*?\])?)(?P<bar>[^\w\s{\[]).*?(?:(?P=bar)|$)",
    rf"\\begin\{{(?P<name>(?:{_UNREAD_ENVIRONMENTS})\*?)\}}"
    r"(?:[^\\]++|\\(?!(?:begin|end)\{(?P=name)\}))*+\\end\{(?P=name)\}",
    rf"\\iffalse\b(?:[^\\]++|\\{_IF}(?:[^\\]++|\\(?!fi\b|{_IF}))*+\\fi\b|\\(?!fi\b|else\b|{_IF}))*+"
    r"\\(?:fi|else)\b",
    Rule(
        rf"\\(?:documentclass|iffalse|begin\{{(?:{_UNREAD_ENVIRONMENTS})\*?\}}){REST_OF_PARAGRAPH}",
        Role.UNCLOSED,
    ),
    # Of an environment's arguments, only a slide's title is prose.
    Rule(rf"\\begin\{{(?:frame|\w*block)\}}{_OPTIONS}(?=\{{)", reads_as=r"\section"),
    Rule(rf"\\begin(?:{_OPTIONS}(?!\{{\\[a-z]+ ){_GROUP})++{_OPTIONS}", reads_as=BREAK),
    Rule(rf"\\end{_GROUP}", reads_as=BREAK),
    rf"\\(?:{_UNREAD_MACROS})\*?(?:{_OPTIONS}{_GROUP})++",
    # Their first argument is an address, a name or a measure, and their last is prose.
    rf"\\(?:href|hyper(?:target|link)|foreignlanguage|textcolor|colorbox|parbox|texorpdfstring)"
    rf"{_OPTIONS}{_GROUP}",
    rf"\\multi(?:column|row){_GROUP}{_GROUP}",
    rf"\\(?:hyperref{_OPTIONS}|maketitle\b)",
    rf"\\[a-zA-Z]+\*?{_OPTIONS}\{{(?:{_KEY}|{_MEASURE})\}}",  # whatever the macro
    r"\[(?<=[a-zA-Z*]\[)[^\[\]\n]*\](?=\{)",  # a macro's options
    r"<(?<=[a-z]<)[\d,+|-]+>",  # the slides that something is shown on
    # Formulas, and then the marks that are left.
    rf"\\[(\[]{_FORMULA}(?:\\[)\]])?",
    # Physicists' short names: `\be … \ee`, `\beq … \eeq`.
    r"\\b(?P<short>eq?[an]?)\b(?:[^\\\n]++|\\(?![be](?P=short)\b)|\n(?![ \t]*\n))*+\\e(?P=short)\b",
    rf"\$(?P<double>\$?){_FORMULA}(?:\$(?P=double))?",
    Rule(rf"\\\\\*?{_OPTIONS}", Role.BREAK, "\n"),
    # The parser is given one name for each kind of macro whose argument is prose.
    Rule(rf"\\(?:{_HEADING_MACROS})\b\*?", reads_as=r"\section"),
    Rule(r"\\(?:footnotetext|marginpar)\b", reads_as=r"\footnote"),
    r"\\(?:mbox|text(?:sf|up|normal)|enquote)\b",
    Rule(r"\\item\b", Role.BREAK, None),
    Rule(r"\\[a-zA-Z@]+\*?", reads_as=None),
    Rule(r"\\.", Role.STYLE, None),
    Rule(r"&", Role.BREAK, BREAK),
    Rule(r"[{}~]", Role.GAP, None),
)
