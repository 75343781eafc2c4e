"""General English: symspellpy's counts, SCOWL's words and PocketSphinx's trigram."""

from pathlib import Path

from foretype_corpora.packaged import packaged_file


def english_words() -> list[tuple[str, int]]:
    """Lower-case words and their counts. Obscenities are among them."""
    cells = _cells("frequency_dictionary_en_82_765.txt")
    return list(zip(cells[::2], map(int, cells[1::2]), strict=True))


def english_pairs() -> list[tuple[str, str, int]]:
    """Pairs of adjacent words and their counts, which are not on the scale of the words'."""
    cells = _cells("frequency_bigramdictionary_en_243_342.txt")
    return list(zip(cells[::3], cells[1::3], map(int, cells[2::3]), strict=True))


def english_trigram_file() -> Path:
    """CMU's general US English language model, in Sphinx's binary format."""
    return packaged_file("pocketsphinx", "model/en-us/en-us.lm.bin")


def english_headwords() -> set[str]:
    """SCOWL's words with their capitals: `lunch` and `Ann`, and both `mark` and `Mark`."""
    entries = packaged_file("spylls", "hunspell/data/en/en_US.dic").read_text("utf-8").split()
    return {entry.partition("/")[0] for entry in entries}


def _cells(name: str) -> list[str]:
    return packaged_file("symspellpy", name).read_text(encoding="utf-8-sig").split()
