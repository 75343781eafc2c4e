"""The names that lead to NLTK's data packages."""

from typing import NamedTuple


class Holding(NamedTuple):
    package: str
    files: str
    """A pattern for the files' paths inside the package."""
    description: str
    size: int
    licence: str = "Public domain"
    tokenizer: str | None = None


# Each book's title and size in kilobytes.
_BOOKS = {
    "austen-emma": ("Emma, by Jane Austen", 887),
    "austen-persuasion": ("Persuasion, by Jane Austen", 466),
    "austen-sense": ("Sense and Sensibility, by Jane Austen", 673),
    "bible-kjv": ("The King James Bible", 4_170),
    "blake-poems": ("Poems, by William Blake", 38),
    "bryant-stories": ("Stories to Tell to Children, by Sara Cone Bryant", 244),
    "burgess-busterbrown": ("The Adventures of Buster Bear, by Thornton Burgess", 83),
    "carroll-alice": ("Alice's Adventures in Wonderland, by Lewis Carroll", 144),
    "chesterton-ball": ("The Ball and the Cross, by G. K. Chesterton", 457),
    "chesterton-brown": ("The Wisdom of Father Brown, by G. K. Chesterton", 407),
    "chesterton-thursday": ("The Man Who Was Thursday, by G. K. Chesterton", 321),
    "edgeworth-parents": ("The Parent's Assistant, by Maria Edgeworth", 917),
    "melville-moby_dick": ("Moby Dick, by Herman Melville", 1_220),
    "milton-paradise": ("Paradise Lost, by John Milton", 468),
    "shakespeare-caesar": ("Julius Caesar, by William Shakespeare", 103),
    "shakespeare-hamlet": ("Hamlet, by William Shakespeare", 151),
    "shakespeare-macbeth": ("Macbeth, by William Shakespeare", 91),
    "whitman-leaves": ("Leaves of Grass, by Walt Whitman", 711),
}


def _books(prefix: str, description: str) -> Holding:
    kilobytes = sum(size for book, (_, size) in _BOOKS.items() if book.startswith(prefix))
    return Holding("gutenberg", rf"{prefix}[\w-]*\.txt", description, 1000 * kilobytes)


SHELF = {
    "shakespeare": _books("shakespeare", "Hamlet, Macbeth and Julius Caesar, in old spelling"),
    "austen": _books("austen", "Emma, Persuasion, and Sense and Sensibility"),
    "alice": _books("carroll-alice", _BOOKS["carroll-alice"][0]),
    "brown": Holding(
        "brown", r"c[a-z]\d\d", "American prose of 1961, tokenized", 6_130_000, "Non-commercial use"
    ),
    "reuters": Holding(
        "reuters", r"(training|test)/\d+", "Business news of 1987", 7_800_000, "Research use"
    ),
    "inaugural": Holding("inaugural", r"\d.*\.txt", "US inaugural addresses", 807_000),
    "webtext": Holding(
        "webtext", r"\w+\.txt", "Forum posts, scripts, ads and reviews", 1_540_000, "Not stated"
    ),
    "names": Holding(
        "names", r"(fe)?male\.txt", "First names", 56_000, "Free with credit", "characters"
    ),
    "gutenberg": _books("", "All the books below"),
    **{f"gutenberg/{book}": _books(book, title) for book, (title, _) in _BOOKS.items()},
}
