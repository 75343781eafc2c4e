"""Words that the default model never volunteers: swearing, slurs and pornographic terms."""

import re
from functools import cache

# No innocent word holds one of these.
_ANYWHERE = r"""
    fuck|fvck|phuck|bitch|biatch|porn|asshole|arsehole|cocksuck|dickhead|dildo|blowjob|handjob
    |gangbang|cumshot|masturbat|goddam|faggot|whore(?!v|hound)|whori[ns]|slut
    |shit(?!a|tim|ta|su|zu|ic|e[a-z])
"""
# The rest count only as a whole word, so that "class" and "cocktail" stay.
_NOUNS = r"""
    asshat|asswipe|bastard|bollock|cock|cunt|dick|douche|douchebag|puss(?:y|ie)|tit|titt(?:y|ie)
    |boob|boobie|boner|butthole|twat|skank|milf|turd|prick|hooker|org(?:y|ie)|clit|thot|upskirt
    |creampie|jerkoff|schlong|mofo|hardon|camgirl|sexcam|nymph(?:o|et)|sexpot|jism
    |nigg(?:er|a|ah|uh)|fag|dyke|kike|spic|chink|gook|wop|dago|wetback|coon|paki|jap|dark(?:y|ie)
    |honky|raghead|towelhead|trann(?:y|ie)|shemale|retard|libtard|poofter|(?:golli)?wog|squaw|negro
    |pickaninn(?:y|ie)|lesbo|homo|sodomite|beaner|spaz
"""
_VERBS = "piss|wank|jizz|damn|crapp?|shagg?|bugger|cum|fukk?|fck|fuq|sodomi[sz]e?"
_OTHERS = r"""
    (?:dumb|jack|bad|smart|fat|kick|half|lard|wise)?-?(?:ass(?:e[sd])?|arse[sd]?)
    |retarded|cumming|shat|dam[mn]it|crapp(?:y|ier|iest)|pissy|skanky|douchey|horny|boobed|buggery
    |fellatio|cunnilingus|xxx|bdsm|bukkake|hentai|(?:live|cyber)sex|(?:zoo|copro)philia|effing?
    |negr(?:oes|oid|ess)|jewess|niggaz|wtf|stfu|gtfo|lmfao|omfg|ffs
"""
# "damning" and "cumin" would pass for forms of the verbs.
_INNOCENT = frozenset({"damning", "cumin", "crapes", "craped"})


def is_obscene(word: str) -> bool:
    """Whether a lower-case word is an obscenity or a slur, in any of its forms."""
    anywhere, whole = _patterns()
    return bool(anywhere.search(word) or whole.fullmatch(word)) and word not in _INNOCENT


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    whole = rf"(?:(?:{_NOUNS})s?|(?:{_VERBS})(?:s|es|ed|ing?|ers?)?|{_OTHERS})(?:['’]s?)?"
    return re.compile(_ANYWHERE, re.VERBOSE), re.compile(whole, re.VERBOSE)
