"""Finds the parts of a text that may give a password away, by one blunt rule.

A password made of ordinary words looks like any other text, but something near it says what it
is. So a paragraph that mentions a credential is withheld, and so is the next paragraph or list.
A quoted mention also withholds the reply above it.
"""

import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

# These count inside a longer word too, for compounds, endings and scripts without spaces.
_STEMS = (
    r"p[a@][s$ß]{1,2} ?w(?:[o0ö]r[dt]|o?r?d)|pass ?(?:phrase|code|key)|passord|passwoord|credential"
    r"|kennw[oö]rt|geheim(?:zahl|nummer)|zugangs(?:code|daten|schlüssel)|wachtwoord|l[öo]senord"
    r"|adgangskode|kodeord|salasan|jelsz[oaó]|contrase[nñ]|mots? de passe"
    r"|code (?:secret|confidentiel|d accès)|cl[ée] d (?:accès|api)"
    r"|(?:clave|chave|c[oó]digo) de a(?:cceso|cesso)|palavra passe|parola d ordine"
    r"|kata (?:sandi|laluan)|mật khẩu|şifre|nenosiri|парол[ьяюеиі]|п[иі]н ?код"
    r"|(?:ключ|код) доступ|лозинк|κωδικ[οό]|סיסמ|كلمة (?:ال)?(?:مرور|سر)|الرقم السري"
    r"|رمز عبور|گذرواژه|پاس ?ورڈ|पासवर्ड|পাসওয়ার্ড|รหัสผ่าน|密[码碼钥鑰]|口令|パスワード|パスコード"
    r"|暗証番号|비밀 ?번호|패스워드|암호[는가를 ]|비번"
)
_WORDS = (
    r"pwd?|psw|mdp|p i n|logins?|senhas?|has[łl]o|hasła|hasłem|hesl[oa]|sifre\w{0,4}|пин"
    r"|parola(?:m|n|s[ıi]|nız)|parolă|lozink[aeu]"
    r"|(?:my|your|his|her|our|their|card|bank|sim|atm|new) ?pin|pin ?(?:code|number|kod)s?"
    r"|(?:api|access|secret|private|licen[cs]e|product|recovery|ssh|encryption|signing|master|auth"
    r"|security|wi ?fi|wpa|network|activation|bearer|refresh|session) ?(?:key|token)s?"
    r"|(?:access|security|recovery|backup|verification|door|gate|alarm|unlock|secret) ?codes?"
    r"|(?:seed|recovery|secret) ?(?:phrase|word)s?|(?:client|api|app|shared) ?secrets?"
    r"|(?:wi ?fi|wlan|admin|root|router|account|e?mail) ?pass"
    # These have everyday senses, as in "a token of thanks", so they need a value to follow.
    r"|(?:secret|token|pin|clave)s? (?:is|was|es|:)"
    r"|(?:secret|token|pin|code|combination)s? (?:to|for)(?: \w+){1,5} (?:is|was|:)"
    r"|(?:pass|key|parola) :"
)
_MENTION = re.compile(rf"{_STEMS}| (?:{_WORDS})(?= )")
# In capitals, or as part of a name in code, the everyday words need nothing more.
_NAME = re.compile(r"PINs?\b(?<![A-Z]PIN)|_(?i:secret|token|key|pass|pin)\b")
_HUMP = re.compile(r"(?=[A-Z])(?<=[a-z])")
_SPACED = str.maketrans(
    dict.fromkeys("!\"#%&'()*+,-./;<>?[\\]^_`{|}~‘’“”«»\t\r\xa0", " ")
    | dict.fromkeys(":=：", " : ")
    | dict.fromkeys("\xad\u0307\u200b")
)

_QUOTED = re.compile(r"\s*>")
_ITEM = re.compile(r"\s*(?:[-*+•>|#]|\d+[.)])|.{0,30}[:=]")
_STOPS = tuple(".!?。！？")
_LONGEST_ITEM = 8  # words
_WIDEST_WRAP = 100  # characters; a longer line is a paragraph by itself
_LONGEST_PARAGRAPH = 8  # lines of prose; some files have a sentence a line and no blank ones
_LONGEST_REPLY = 40  # lines


def mentions_credential(text: str) -> bool:
    return any(_mentions(text.split("\n")))


def credential_spans(text: str) -> list[tuple[int, int]]:
    """The places of the lines to withhold, in ascending order."""
    lines = text.split("\n")
    withheld = _withheld(lines)
    spans, start = [], 0
    for number, line in enumerate(lines if withheld else ()):
        if number in withheld:
            spans.append((start, start + len(line)))
        start += len(line) + 1
    return spans


def without_credentials(text: str, earlier: str = "") -> str:
    """The text with those lines left empty. `earlier` is judged with it, as what came before."""
    before, lines = f"{earlier}\n".split("\n"), re.split(r"\r\n?|\n", text)
    withheld = _withheld(before + lines)
    return "\n".join("" if at in withheld else line for at, line in enumerate(lines, len(before)))


def _mentions(lines: Sequence[str]) -> Iterator[bool]:
    """Whether each line mentions a credential, perhaps in words that run on to the next."""
    words = [
        " ".join(_HUMP.sub(" ", normalize("NFC", line)).lower().translate(_SPACED).split())
        for line in lines
    ]
    for line, own, following in zip(lines, words, [*words[1:], ""], strict=True):
        found = own and _MENTION.search(f" {own} {following[:20]} ")
        yield bool((found and found.start() <= len(own)) or _NAME.search(line))


def _withheld(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines that a mention reaches."""
    mentions = list(_mentions(lines))
    if not any(mentions):
        return set()
    withheld: set[int] = set()
    is_awaited = in_list = False  # the paragraph after a mention; the list that it began
    for paragraph in _paragraphs(lines):
        is_list = not any(_is_prose(lines[at]) for at in paragraph)
        mentioning = [at for at in paragraph if mentions[at]]
        in_list = is_list and (is_awaited or in_list)
        if mentioning or is_awaited or in_list:
            withheld.update(paragraph)
        # A greeting, or a line that ends in a colon, only leads on to the next paragraph.
        leads_on = lines[paragraph[-1]].rstrip().endswith((",", ":"))
        is_awaited = bool(mentioning) or (is_awaited and leads_on)
        if any(_QUOTED.match(lines[at]) for at in mentioning):
            withheld.update(range(max(paragraph[0] - _LONGEST_REPLY, 0), paragraph[0]))
    return withheld


def _paragraphs(lines: Sequence[str]) -> Iterator[list[int]]:
    """The numbers of each paragraph's lines. A list or a quotation is one paragraph."""
    paragraph: list[int] = []
    prose = 0
    for number, line in enumerate([*lines, ""]):
        if line.strip():
            paragraph.append(number)
            prose += _is_prose(line)
        is_whole = len(line) > _WIDEST_WRAP and _is_prose(line)
        if paragraph and (not line.strip() or is_whole or prose == _LONGEST_PARAGRAPH):
            yield paragraph
            paragraph, prose = [], 0


def _is_prose(line: str) -> bool:
    """Whether a line is a sentence or part of one, unlike a heading or an item of a list."""
    is_sentence = line.rstrip().endswith(_STOPS) or len(line.split()) > _LONGEST_ITEM
    return is_sentence and not _ITEM.match(line)
