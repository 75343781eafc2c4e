import random

from foretype.text.tokenizers import tokenizer_named, words


def test_the_quick_ways_to_split_a_piece_agree_with_the_pattern():
    chance, pattern = random.Random(1), words._pattern(False, True)
    parts = [*"([\"“”)],;:.!?-'_/<", "a", "D", "p", "3", "50", "Mr", "ETC", "www", "http", "é"]
    for _ in range(20_000):
        piece = "".join(chance.choices(parts, k=chance.randint(1, 5)))
        assert tokenizer_named("words").split(piece, False) == pattern.findall(piece)
