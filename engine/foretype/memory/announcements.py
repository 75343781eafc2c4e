"""Finds where a sentence starts to speak of a password, a PIN or an access key.

Every repetition in these patterns is bounded, so a search takes linear time.
"""

import re

# Not `\b`, which would miss DB_PIN and cardPin.
_START = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_END = r"(?:(?![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_GAP = r"[\s_.-]{0,3}"

# These count inside a longer word too, for compounds, endings and scripts without spaces.
_STEMS = (
    r"p[a@][s$ß]{1,2}[_-]?w(?:[o0ö]r[dt]|o?r?d)|pass[_-]?(?:phrase|code|key)|passord|passwoord"
    r"|kennw[oö]rt|geheim(?:zahl|nummer)|zugangs(?:code|daten|schlüssel)|wachtwoord|l[öo]senord"
    r"|adgangskode|kodeord|salasan|jelsz[oa]|jelszó|contrase[nñ]|mots?[\s-]de[\s-]passe"
    r"|code\s(?:secret|confidentiel|d['’]accès)|cl[ée]\sd['’](?:accès|api)"
    r"|(?:clave|chave|c[oó]digo)\sde\sa(?:cceso|cesso)|palavra[\s-]passe|parola\sd['’]ordine"
    r"|kata\s(?:sandi|laluan)|mật\skhẩu|şifre|nenosiri|парол[ьяюеиі]|пин-?код|пін-?код"
    r"|(?:ключ|код)\sдоступ|лозинк|κωδικ[οό]|סיסמ|كلمة\s(?:ال)?(?:مرور|سر)|الرقم\sالسري"
    r"|رمز\sعبور|گذرواژه|پاس\s?ورڈ|पासवर्ड|পাসওয়ার্ড|รหัสผ่าน|密[码碼钥鑰]|口令|パスワード|パスコード"
    r"|暗証番号|비밀\s?번호|패스워드|암호[는가를:]|비번"
)
_WORDS = (
    r"pwd?|psw|mdp|(?-i:PINs?)|p\.i\.n|senhas?|has[łl]o|hasła|hasłem|hesl[oa]|sifre\w{0,4}|пин"
    r"|parola(?:m|n|s[ıi]|nız)|parolă|lozink[aeu]|pass\s(?:word|phrase|code)s?"
    rf"|(?:my|your|his|her|our|their|card|bank|sim|atm|new){_GAP}pin|pin{_GAP}(?:code|number|kod)s?"
    r"|(?:api|access|secret|private|licen[cs]e|product|recovery|ssh|encryption|signing|master|auth"
    rf"|security|wi-?fi|wpa|network|activation|bearer|refresh|session){_GAP}(?:key|token)s?"
    rf"|(?:access|security|recovery|backup|verification|door|alarm|unlock|secret){_GAP}codes?"
    rf"|(?:seed|recovery|secret){_GAP}phrases?|(?:client|api|app|shared){_GAP}secrets?"
    rf"|(?:wi-?fi|wlan|admin|root|login|router|account|e?mail){_GAP}pass"
    r"|(?<=\w_)(?:secret|token|key|pass|pin)|(?:secret|token|pass|pin)(?=_\w)"
)
_PLAIN = re.compile(rf"{_STEMS}|{_START}(?:{_WORDS}){_END}", re.IGNORECASE)

# These have everyday senses ("a token of thanks"), so they count only where a value follows.
_IS = r"(?:\s{0,9}[:=]|['’]s\s|\s(?:is|was|are|ist|est|es|é)\b)"
_AMBIGUOUS = re.compile(
    rf"""{_START}(?:
        (?:secret|token|login|credential|clave)s?{_END}["']?(?:\sfor\s[^:=]{{1,90}}?)?{_IS}
        | pin{_END}(?:[^:=]{{0,90}}?{_IS}|\sto\b)
        | (?:code\sto|combination\s(?:to|for))\s(?:the|my|y?our)\s[^:=]{{1,40}}?{_IS}
        | (?:pass|key|parola)["']?\s{{0,9}}[:=]
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# Every match of the two patterns above holds one of these once it is in lower case, and this is
# many times quicker to search for. The last three letters match `i` and `s` where case is ignored.
_HINT = re.compile(
    rf"{_STEMS}|pw|psw|mdp|pin|senha|has[łl]|hesl|sifre|пин|parol|lozink|pass|key|token|code"
    r"|p\.i|combination|phrase|secret|login|credential|clave|ı|ſ|\u0307"
)
# "Violet badger is the wifi password" names the secret first.
_NAMED_FIRST = re.compile(
    r"(?:\b(?:is|was|as|(?:use|try|type|enter)\s.{1,40}\sfor)|(?:that|it)['’]s)"
    r"\s(?:my|the|y?our|his|her|their)\s(?:[\w-]{1,20}\s){0,2}$",
    re.IGNORECASE,
)
_VALUE_TO_COME = re.compile(
    r"(?:[:=?：]|\b(?:is|are)|\b(?:below|follows|following|next line)\.?)$", re.IGNORECASE
)


def announced_from(sentence: str) -> int | None:
    """The place from which the sentence may hold a secret."""
    if not _HINT.search(sentence.lower()):
        return None
    plain, ambiguous = _PLAIN.search(sentence), _AMBIGUOUS.search(sentence)
    if plain and _NAMED_FIRST.search(sentence, max(plain.start() - 60, 0), plain.start()):
        return 0
    return min((found.start() for found in (plain, ambiguous) if found), default=None)


def awaits_value(announcement: str) -> bool:
    """Whether the secret is still to come, as after "Password:" or "What is the PIN?"."""
    ending = announcement[-20:]
    return bool(_VALUE_TO_COME.search(ending) or _PLAIN.fullmatch(announcement))
