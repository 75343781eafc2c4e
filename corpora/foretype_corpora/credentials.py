"""Finds the parts of a text that may give a password away, by one blunt rule.

A password made of ordinary words looks like any other text, but something near it says what it
is. So a paragraph that mentions a credential is withheld, and so is the next paragraph or list.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import accumulate, groupby
from unicodedata import normalize

_PHRASE = re.compile(
    r" (?:(?:my|your|his|her|our|their|card|bank|sim|atm|new) ?pin|pin ?(?:code|number|kod)s?"
    r"|(?:api|access|secret|private|licen[cs]e|product|recovery|ssh|encryption|signing|master|auth"
    r"|security|wpa|network|activation|bearer|refresh|session) ?(?:key|token)s?"
    r"|(?:access|security|recovery|backup|verification|entry|door|gate|alarm|lock|unlock|secret)"
    r" ?codes?|(?:client|api|app|shared) ?secrets?"
    r"|(?:seed|recovery|secret|security) ?(?:phrase|word|question|answer)s?"
    r"|(?:admin|root|router|account|e?mail) ?pass|sign in (?:with|using|as)"
    # These have everyday senses, as in "a token of thanks", so they need a value to follow.
    r"|(?:secret|token|pin|combination|clave|code ?word|mnemonic)s? (?:is|was|es|:)"
    r"|(?:the|my|your|our) (?:key|code|pass) is(?! to | that )"
    r"|user \w+ pass|unlock(?: \w+){0,3} with"
    r"|(?:secret|token|pin|code|combination|clave)s? (?:to|for|del?)(?: \w+){1,5} (?:is|was|es|:)"
    r"|(?:pass|key|code|user|parole|sandi|пин) :)(?= )"
)
# In capitals, or as part of a name in code, the everyday words need nothing more.
_NAME = re.compile(r"PINs?\b(?<![A-Z]PIN)|_(?i:secret|token|key|pass|pin)\b")
_HUMP = re.compile(r"[A-Z](?<=[a-z].)")
_ACCENT = re.compile(r"[\u0300-\u036f\xad\u200b-\u200d]")  # or an invisible mark
_MARK = re.compile(r"[!\"#%&'()*+,./;<>?[\\\]^_`{}~‘’“”«»¿¡—–-]")

_QUOTED = re.compile(r"\s*>")
# Headings, the highest first: Markdown's, underlined ones, LaTeX's, and Org's, which stand alone
# unlike a list's items. So what only looks like one of a later kind never ends an earlier one.
_HEADINGS = (
    *("#" * depth + " " for depth in range(1, 7)),
    *(rf"[^\n:.]{{1,60}}:?\n{mark}{{3,}}$" for mark in ("[#*]", "=", "-", "[~^\"'+]")),
    *(rf"\\{name}\b" for name in ("chapter", "section", "subsection", "subsubsection")),
    *(rf"\*{{{depth}}} [^\n.]{{1,40}}$(?!\n\*{{{depth}}} )" for depth in range(1, 7)),
)
_HEADING = re.compile("|".join(f"({each})" for each in _HEADINGS), re.MULTILINE)
_ITEM = re.compile(r"\s*(?:[-*+•>|#]|\d+[.)])|.{0,30}[:=]")
_WORD = re.compile(r"[^\W_]+")
_STOPS = tuple(".!?。！？")
_LONGEST_ITEM = 8  # words
_WIDEST_WRAP = 100  # characters; a longer line is a paragraph by itself
_LONGEST_BLOCK = 40  # lines, of a reply or of a paragraph; a longer one has a paragraph a line


def mentions_credential(text: str) -> bool:
    return bool(_mentioning(text.split("\n")))


class CredentialFilter:
    """Judges texts in turn, since `Password:` may end one and the password begin the next."""

    def __init__(self) -> None:
        self._awaited = False  # the paragraph after a mention
        self._in_list = False  # that began there

    def kept(self, text: str) -> str:
        """The text with the withheld lines left empty."""
        lines = re.split(r"\r\n?|\n", text)
        withheld = self.withheld(lines)
        return "\n".join("" if at in withheld else line for at, line in enumerate(lines))

    def withheld(self, lines: Sequence[str]) -> set[int]:
        """The numbers of the lines that a mention reaches."""
        mentions = _mentioning(lines)
        withheld = _sections(lines, mentions) if mentions else set()
        above: list[int] = []
        for paragraph in _paragraphs(lines) if mentions or self._awaited or self._in_list else ():
            is_list = not any(_is_prose(lines[at]) for at in paragraph)
            mentioning = mentions.intersection(paragraph)
            self._in_list = is_list and (self._awaited or self._in_list)
            if mentioning or self._awaited or self._in_list:
                withheld.update(paragraph)
            if any(_QUOTED.match(lines[at]) for at in mentioning):  # the answer may be on top
                withheld.update(range(max(paragraph[0] - _LONGEST_BLOCK, 0), paragraph[0]))
            elif mentioning:  # as in `marmalade⏎⏎That's the password.`
                withheld.update(above)
            above = paragraph if is_list else []
            # A greeting, or a line that ends in a colon, only leads on to the next paragraph.
            leads_on = lines[paragraph[-1]].rstrip().endswith((",", ":"))
            self._awaited = bool(mentioning) or (self._awaited and leads_on)
        return withheld


def kept_in_markup(prose: str, source: str) -> str:
    """A file's prose, less the lines that are withheld in its source, whose code may name them."""
    lines = source.split("\n")
    words = {word for at in CredentialFilter().withheld(lines) for word in _WORD.findall(lines[at])}
    if not words:
        return prose
    lines = prose.split("\n")
    return "\n".join("" if words.issuperset(_WORD.findall(line)) else line for line in lines)


def _plain_lines(text: str) -> list[str]:
    """Each line's words in lower case without accents, with `apiKey=` as `api key :`."""
    text = _ACCENT.sub("", normalize("NFKD", _HUMP.sub(r" \g<0>", text)).lower())
    text = _MARK.sub(" ", text).replace("=", ":").replace(":", " : ")
    return [" ".join(line.split()) for line in text.split("\n")]


@cache
def _stems() -> list[str]:
    listed = files(__package__).joinpath("credentials.txt").read_text("utf-8")
    entries = _plain_lines(re.sub(r"#.*", "", listed).replace(",", "\n"))
    return [entry.replace("|", " ") for entry in entries if entry]


def _mentioning(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines that mention a credential, perhaps in words that run on."""
    plain = _plain_lines("\n".join(lines).replace("|", " "))
    text = f" {' '.join(plain)} "
    patterns = [_PHRASE, *(re.compile(re.escape(stem)) for stem in _stems() if stem in text)]
    # A match may begin with the space before its first word.
    places = [found.start() + 1 for pattern in patterns for found in pattern.finditer(text)]
    ends = list(accumulate((len(line) + 1 for line in plain), initial=1))[1:]
    named = (at for at, line in enumerate(lines) if _NAME.search(line))
    return {*named, *(bisect_right(ends, place) for place in places)}


def _sections(lines: Sequence[str], mentions: set[int]) -> set[int]:
    """The numbers of the lines under a heading that mentions a credential."""
    found, level = set(), 0
    for number, line in enumerate(lines):
        heading = _HEADING.match("\n".join(lines[number : number + 2]))
        rank = heading.lastindex if heading else None
        if rank and (not level or rank <= level):
            ends_list = line.startswith("* ") and number and lines[number - 1].startswith("* ")
            level = rank if number in mentions and not ends_list else 0
        if level:
            found.add(number)
    return found


def _paragraphs(lines: Sequence[str]) -> Iterator[list[int]]:
    """The numbers of each paragraph's lines. A list or a quotation is one paragraph."""
    for is_written, run in groupby(range(len(lines)), lambda at: bool(lines[at].strip())):
        block, paragraph = list(run) if is_written else [], []
        for number in block:
            paragraph.append(number)
            line = lines[number].rstrip()
            is_unwrapped = len(line) > _WIDEST_WRAP or len(block) > _LONGEST_BLOCK
            if number == block[-1] or (is_unwrapped and line.endswith(_STOPS) and _is_prose(line)):
                yield paragraph
                paragraph = []


def _is_prose(line: str) -> bool:
    """Whether a line is a sentence or part of one, unlike a heading or an item of a list."""
    is_sentence = line.rstrip().endswith(_STOPS) or len(line.split()) > _LONGEST_ITEM
    return is_sentence and not _ITEM.match(line)
