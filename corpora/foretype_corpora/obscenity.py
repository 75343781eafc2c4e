"""Words that the default model never volunteers: swearing, slurs and pornographic terms."""

import re
from functools import cache

# No innocent word holds one of these.
_ANYWHERE = r"""
    fuck|fvck|phuck|bitch|biatch|porn|assh[oa]|arseh|cocksuck|dickhead|dildo|blowjob|handjob
    |gangbang|cumshot|masturbat|g[ao]ddam|faggot|whore(?!v)|shit(?!ake|tim|su|zu|ic|e)|slut
"""
# These count only as a whole word, with or without an ending: "class" and "cocktail" stay.
_STEMS = r"""
    (?:dumb|jack|bad|smart|fat|kick|half|lard|wise)?-?ass|arse|bastard|bollock|bugger|cock|cunt|cum
    |dick|douche|douchebag|puss(?:y|ie)|tit|titt(?:y|ie)|boob|boobie|boner|butthole|twat|wanker
    |nigg(?:er|a|ah|uh)|fag|dyke|kike|spic|chink|gook|wop|dago|wetback|coon|paki|jap|darkie
    |darky|honky|raghead|towelhead|trann(?:y|ie)|shemale|retard|libtard|skank|milf|turd|prick
    |hooker|org(?:y|ie)|clit|thot|upskirt|creampie|jerkoff|schlong|poofter|golliwog|wog|squaw
    |negro|negress|pickaninn(?:y|ie)|lesbo|mofo|hardon|bukkake|hentai|camgirl|sexcam|shite
"""
_VERBS = r"piss|wank|jizz|damn|crap|crapp|shag|shagg|fuk|fukk|fck|fuc|fuq|effin"
_WORDS = r"""
    asses|(?:dumb|jack|bad|smart)asses|half-?assed|assed|retarded|buggered|cumming|shat|dammit|damnit
    |crappy|crappier|crappiest|pissy|skanky|douchey|horny|fellatio|cunnilingus|xxx|bdsm|livesex
    |negroes|niggaz|wtf|stfu|gtfo|lmfao|omfg|af|ffs|\w+\*+(?:k|t|ck|ch|king|ing)
"""


def is_obscene(word: str) -> bool:
    """Whether a lower-case word is an obscenity or a slur, in any of its forms."""
    return _pattern().search(word) is not None


@cache
def _pattern() -> re.Pattern[str]:
    whole = rf"(?:{_STEMS})s?|(?:{_VERBS})(?:s|es|ed|ing?|ers?)?|{_WORDS}"
    return re.compile(rf"{_ANYWHERE}|^(?:{whole})(?:['’]s?)?$", re.VERBOSE)
