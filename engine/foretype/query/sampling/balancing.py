"""Keeps quotes and brackets in pairs, which a model with two words of context can't do itself."""

from collections.abc import Sequence

from foretype.text.tokenizers.prose import QUOTES

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "«": "»", "“": "”", "「": "」", "``": "''"}
_CLOSER_OF |= {quote: quote for quote in QUOTES}
MARKS = frozenset([*_CLOSER_OF, *_CLOSER_OF.values()])
_STOPS = frozenset(".!?")


def balanced(tokens: Sequence[str], before: Sequence[str] = ()) -> list[str]:
    """The tokens without stray marks, and with a closing one for each mark left open.

    The tokens `before` are the prompt's, which are not ours to change.
    """
    kept: list[str] = []
    waiting: list[tuple[str, int]] = []  # the closer wanted, and where its opener stands
    for place, token in enumerate([*before, *tokens]):
        if token in MARKS:
            if waiting and token == waiting[-1][0]:
                if waiting.pop()[1] == len(kept) - 1 >= len(before):
                    kept.pop()  # a pair with nothing inside
                    continue
            elif token == "'" and kept and kept[-1].endswith("s"):
                pass  # a plural possessive
            elif token in _CLOSER_OF and all(token != closer for closer, _ in waiting):
                waiting.append((_CLOSER_OF[token], len(kept)))
            elif place >= len(before):
                continue
        kept.append(token)
    for closer, place in reversed(waiting):
        if place >= len(before) and not any(token[0].isalnum() for token in kept[place + 1 :]):
            del kept[place]
        elif closer in ")]}" and place and len(kept) > len(before) and kept[-1] in _STOPS:
            kept.insert(-1, closer)
        else:
            kept.append(closer)
    return kept[len(before) :]
