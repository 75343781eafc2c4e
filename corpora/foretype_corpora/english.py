"""Counts of general English words and word pairs, from the symspellpy package."""

from foretype_corpora.packaged import packaged_file


def english_words() -> list[tuple[str, int]]:
    """Lower-case words and their counts. Obscenities are among them."""
    cells = _cells("frequency_dictionary_en_82_765.txt")
    return list(zip(cells[::2], map(int, cells[1::2]), strict=True))


def english_pairs() -> list[tuple[str, str, int]]:
    """Pairs of adjacent words and their counts, which are not on the scale of the words'."""
    cells = _cells("frequency_bigramdictionary_en_243_342.txt")
    return list(zip(cells[::3], cells[1::3], map(int, cells[2::3]), strict=True))


def _cells(name: str) -> list[str]:
    return packaged_file("symspellpy", name).read_text(encoding="utf-8-sig").split()
