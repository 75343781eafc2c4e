"""Text and numbers as they are shown, in the app and by the commands."""

import math
from collections.abc import Sequence

_CONTROL_PICTURES = 0x2400
_BIDI_CONTROLS = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
# Lone surrogates, and the private-use characters in which `decode` keeps damaged bytes.
NOT_TEXT = dict.fromkeys([*range(0xD800, 0xE000), *range(0x10FE00, 0x10FF00)], 0xFFFD)
_STAND_INS = {
    **{code: _CONTROL_PICTURES + code for code in range(0x20)},
    **dict.fromkeys([*range(0x80, 0xA0), *_BIDI_CONTROLS], 0xFFFD),
    **NOT_TEXT,
    0x7F: ord("␡"),
    0x2028: ord("↵"),
    0x2029: ord("¶"),
}
_STAND_INS_IN_PROSE = {code: shown for code, shown in _STAND_INS.items() if chr(code) not in "\t\n"}
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST_TOKEN = 100  # characters
_ORDER_NAMES = {1: "unigram", 2: "bigram", 3: "trigram"}


def visible(text: str, *, multiline: bool = False) -> str:
    """`text` with a one-cell stand-in for each control character, so its length is unchanged.

    `multiline` keeps newlines and tabs.
    """
    if text.isprintable():
        return text
    return text.translate(_STAND_INS_IN_PROSE if multiline else _STAND_INS)


def percent(probability: float) -> str:
    """At most six cells wide. Only a true zero shows as 0%."""
    if probability == 0:
        return "0%"
    if probability < 0.0001:
        return "<0.01%"
    return f"{probability:.2%}" if probability < 0.001 else f"{probability:.1%}"


def number(value: float | None, digits: int = 1) -> str:
    if value is None or math.isnan(value):
        return "–"
    text = f"{value:z,.{digits}f}" if abs(value) < 1e9 else f"{value:.{digits}e}"
    return text.replace("inf", "∞").replace("-", "−")


def bar(fraction: float, width: int) -> str:
    """A bar padded to `width` cells. Anything above zero shows."""
    eighths = max(round(min(fraction, 1) * width * 8), 1) if fraction > 0 and width > 0 else 0
    full, rest = divmod(eighths, 8)
    return ("█" * full + _EIGHTHS[rest].strip()).ljust(width)


def progress_bar(fraction: float | None, width: int) -> str:
    return bar(fraction or 0, width).replace(" ", "·")


def order_found(order: int) -> str:
    """The length of the longest n-gram that was found."""
    return f"{order}-gram" if order else "unseen"


def token_label(token: str) -> str:
    """A `characters` model has the space for a token. Text without spaces may be one token."""
    shown = token[:_LONGEST_TOKEN] + "…" if len(token) > _LONGEST_TOKEN else token
    return visible(shown).replace(" ", "␣")


def figure(probability: float) -> str:
    return f"{probability:.4g}"


def parameter_text(parameter: float | Sequence[float] | None) -> str:
    """As `--parameter` takes it."""
    values = [parameter] if isinstance(parameter, int | float) else parameter or []
    return ",".join(f"{value:g}" for value in values)


def set_apart(texts: Sequence[str]) -> str:
    """A text on each line, with blank lines between them if any has several lines itself."""
    return ("\n\n" if any("\n" in text for text in texts) else "\n").join(texts)


def words(tokens: Sequence[str]) -> str:
    return " ".join(map(token_label, tokens))


def conditional(token: str, context: Sequence[str]) -> str:
    return f"P({token_label(token)}{' | ' if context else ''}{words(context)})"


def power_of_two(exponent: float) -> str:
    """Written from the logarithm, since a long sentence's product is too small for a float."""
    if exponent > -1000 or math.isinf(exponent):
        return figure(2**exponent)
    tens, rest = divmod(exponent * math.log10(2), 1)
    return f"{10**rest:.3f}e{tens:.0f}"


def order_name(order: int) -> str:
    return _ORDER_NAMES.get(order, f"{order}-gram")
