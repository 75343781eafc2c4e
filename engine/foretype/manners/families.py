"""Named lists of words, each written once for all its inflections."""

from collections import defaultdict
from collections.abc import Iterator, Mapping


class WordLists:
    """Each list has spaces between its entries.

    `thug+` also stands for its plural, `stab~` for `stabs`, `stabbed`, `stabbing` and `stabber`,
    and `terroris*` for every word that begins so. Any other entry stands for itself.
    """

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._names: dict[str, set[str]] = defaultdict(set)
        for name, listed in lists.items():
            for entry in listed.split():
                for form in _inflections(entry):
                    self._names[form].add(name)
        self._stems = tuple(entry[:-1] for entry in self._names if entry.endswith("*"))

    def holding(self, word: str) -> set[str]:
        """The names of the lists that hold a word."""
        keys = [word]
        if word.startswith(self._stems):
            keys += [f"{stem}*" for stem in self._stems if word.startswith(stem)]
        return {name for key in keys for name in self._names.get(key, ())}


def _inflections(entry: str) -> Iterator[str]:
    word = entry.rstrip("+~")
    yield word
    stem = word[:-1] + "i" if word.endswith("y") and word[-2:-1] not in "aeou" else word
    if entry.endswith(("+", "~")):
        yield stem + ("es" if stem != word or word.endswith(("s", "x", "ch", "sh")) else "s")
    if entry.endswith("~"):
        # One vowel before one last consonant: the consonant is doubled, as in "stabbed".
        doubled = (
            sum(map(word.count, "aeiou")) == 1 and word[-2] in "aeiou" and word[-1] not in "wxy"
        )
        base = word + word[-1] if doubled else word.removesuffix("e")
        yield base + "ing"
        yield from ((base if stem == word else stem) + end for end in ("ed", "er", "ers"))
