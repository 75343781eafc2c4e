"""The offensive words of a language other than English, which its default model leaves out."""

import re
from collections.abc import Callable, Collection, Mapping

from foretype.manners.lists import is_offensive, is_sexual
from foretype.text.language import fold
from foretype.text.word_lists import offensive_entries

_LIST_NAMES = {
    "ar": "arabic", "cs": "czech", "da": "danish", "de": "german", "es": "spanish",
    "fa": "persian", "fi": "finnish", "fr": "french", "hi": "hindi", "hu": "hungarian",
    "it": "italian", "ko": "korean", "nb": "norwegian", "nl": "dutch", "pl": "polish",
    "pt": "portuguese", "ru": "russian", "sv": "swedish", "tr": "turkish",
}  # fmt: skip
# The public lists are short. These model-labelled roots, without accents, add whole families of
# swearing, slurs and sexual words for the languages whose suggestions were read through.
_ROOTS = {
    "de": r"""
        scheiss|fick|(?<![mbhw])arsch|wichs|fotz|^(ver|be|ge)?(kack|piss)|^huren|^nutt|schlampen
        |^neger|^kanak|^zigeuner|schwucht|^spast|^(voll)?(idiot|trottel|depp)|^geil|^schwanz|^sex
        |vergewaltig|missgeburt|^drecks|^kotz|^bums
    """,
    "es": r"""
        ^jod[aei]|^put[aoie](?!n|tiv)|mierd|^ca[gq]u?[aeo]|^ching|^pendej|^poll(as?|on)$
        |^foll[aeo](?![jtw])|^cojon|^zorras?$|^maric[ao]|^gilip|^cul(o|it|er|ia)|^tet(a|it|on)
        |^bolud|pelotud|^cabron|^garch|^(h?ue|we)[bv]?on(es|a)?$|^sudaca|^mamon|^carajo|^eyacul
        |^violad|^sex(o|ual|i)|^subnormal
    """,
    "fr": r"""
        merd|^encul|^niqu|^chi(ant|ass|ott|er|e$)|^conn(ard|ass|erie)|^salop(?!ett)
        |^put(e|ain|ass)|^branl|^couill|^bais(e|ab)|^fout(u|r|ai)|^petass|^negr|^bougnoul|^youpin
        |^bamboul|^tarlouz|^(fdp|ntm|pd)$|^batard|^nichon|^sex(e|u|y|to)|^viol(s?$|er|eur|ee)
        |^debil|^abruti
    """,
    "ru": r"""
        пизд|бляд|^бля(ть)?$|^(на|по|о|а|ни|за|до)?ху[еияю]
        |^([зн]а|вы|по|про|у|до|при|[а-я]{1,3}ъ)?еб[аеиулнко]|долбоеб|^сук(а|и|у|е|ои|ин.*)$
        |^суч(к|ар)|^муд[аио]|^пид[оа]?р|^педик(?!ю)|^г[ао]ндон|говн|дерьм|жоп|^шлюх
        |^(по|на)?хер(н|ов|а?$)|^(за|на|об|про)?ср[ау]([тлнч]|$)|^трах(?!е)|дроч|^минет|^сись?к
        |^залуп|^жид(ы|ов.*|а|ам.?)?$|^чурк|^хач|^хохл(?!ом)|^ублюд|^мраз|^дебил|^порн|^секс
        |изнасил
    """,
}
_PORN_SITES = r"^x(hamster|video|nxx)|redtube|brazzers"
_RARE_WORD = 1e-5
_NATIVE = 5  # times as common as in English: Swedish `slut`, which means "end"
_SHORTEST_STEM = 5
_SHORTEST_COGNATE = 7


def offensive_words(
    code: str,
    frequencies: Mapping[str, float],
    english: Mapping[str, float],
    lemmas: Callable[[str], Collection[str]],
) -> set[str]:
    """Among the case-folded words of `frequencies`: the listed ones, their forms, and loans."""
    listed = _listed(code, frequencies)
    # A rare word that no dictionary has is judged by its parts: `Arschgesicht`.
    stems = [re.escape(word) for word in listed if len(word) >= _SHORTEST_STEM]
    has_stem = re.compile("|".join(stems) or "(?!)").search
    has_root = re.compile(f"{_PORN_SITES}|{_ROOTS.get(code, '(?!)')}", re.VERBOSE).search
    found = set()
    for word, frequency in frequencies.items():
        own, plain = {lemma.casefold() for lemma in lemmas(word)}, fold(word)
        rare = frequency < _RARE_WORD
        derived = own <= listed if own else rare and has_stem(word)
        borrowed = frequency < _NATIVE * english.get(word, 0) and is_offensive(word)
        cognate = rare and len(word) >= _SHORTEST_COGNATE and plain.isascii() and is_sexual(plain)
        if word in listed or derived or borrowed or cognate or has_root(plain):
            found.add(word)
    return found


def _listed(code: str, frequencies: Mapping[str, float]) -> set[str]:
    """Of a listed phrase, the rarest word counts, unless it is common."""
    entries = offensive_entries(_LIST_NAMES[code]) if code in _LIST_NAMES else []
    words = set()
    for entry in entries:
        parts = entry.casefold().split()
        rarest = min(parts, key=lambda word: frequencies.get(word, 0))
        if len(parts) == 1 or frequencies.get(rarest, 0) < _RARE_WORD:
            words.add(rarest)
    return words
