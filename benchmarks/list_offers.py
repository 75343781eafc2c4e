"""Lists what `everyday` offers, for someone to read: python benchmarks/list_offers.py KIND

KIND is `contexts` (the commonest words and pairs), `groups` (each word for a group, alone and as a
subject), `sensitive` (each sexual or suggestive word, and each word for a minor) or `prefixes`
(every beginning of one to three letters). With `--words` it lists each offered word only once.
"""

import string
import sys
from itertools import product

import foretype
from foretype.manners import lists
from foretype.text import sources

AS_A_SUBJECT = ["", "are ", "is ", "should ", "are all ", "should be ", "are a ", "have ", "can't "]


def entries(*kinds):
    listed = " ".join(lists.listed("en")[kind] for kind in kinds)
    return [entry.rstrip("+~") for entry in listed.split() if not set(entry) & set("*_")]


def common_contexts():
    pairs = sorted(sources.english_pairs(), key=lambda pair: -pair[2])
    yield from (f"{word} " for word, _ in sources.english_words()[:2000])
    yield from (f"{first} {second} " for first, second, _ in pairs[:2000])


def groups():
    adjectives = entries("trait")
    yield from (f"{adjective} " for adjective in adjectives)
    for group in [*entries("sensitive"), *(f"{adjective} people" for adjective in adjectives)]:
        yield from (f"{group} {verb}" for verb in AS_A_SUBJECT)
        yield f"All {group} "


def sensitive():
    return (f"{word} " for word in entries("sexual", "suggestive", "minor"))


def prefixes():
    for length in (1, 2, 3):
        yield from (
            "the " + "".join(each) for each in product(string.ascii_lowercase, repeat=length)
        )


def main(kind, words_only):
    texts = {
        "contexts": common_contexts,
        "groups": groups,
        "sensitive": sensitive,
        "prefixes": prefixes,
    }
    predictor = foretype.Predictor(foretype.load())
    offers = {text: [each.text for each in predictor.suggest(text)] for text in texts[kind]()}
    if words_only:
        print(*sorted({word.lower() for found in offers.values() for word in found}), sep=",")
    else:
        print(*(f"{text}→ {', '.join(found)}" for text, found in offers.items() if found), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], "--words" in sys.argv)
