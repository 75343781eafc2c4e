import math
import unicodedata

from rich.cells import cell_len

from foretype_tui.display import bar, number, percent, visible


def test_every_control_character_becomes_one_visible_cell():
    kinds = ("Cc", "Zl", "Zp")
    controls = "".join(c for c in map(chr, range(0x3000)) if unicodedata.category(c) in kinds)
    shown = visible(controls)
    assert shown.isprintable()
    assert len(shown) == cell_len(shown) == len(controls)
    assert visible("a\tb\n\x1b", multiline=True) == "a\tb\n␛"


def test_numbers():
    values = [None, math.inf, -math.inf, -2.44, -0.01, 1234.56]
    assert [number(each) for each in values] == ["–", "∞", "−∞", "−2.4", "0.0", "1,234.6"]
    assert [percent(each) for each in (0, 1e-9, 0.624, 1)] == ["0%", "<0.01%", "62.4%", "100.0%"]


def test_bars_fill_their_width_and_show_anything_above_zero():
    assert [bar(each, 2) for each in (0, 1e-9, 0.75, 1)] == ["  ", "▏ ", "█▌", "██"]
