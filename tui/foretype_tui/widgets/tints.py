"""The styles of drawn text: tints by surprise, and the theme's accents."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from rich.style import Style
from rich.text import Text
from textual.app import App
from textual.color import Color

from foretype.results import Progress, TokenScore
from foretype_tui.display import progress_bar, visible

SURPRISE_STEPS = (4, 8, 12)  # bits
SURPRISE_NAMES = ("expected", "ordinary", "unusual", "surprising")
MUTED = Style(dim=True)
BOLD = Style(bold=True)
UNDERLINE = Style(underline=True)

_DARK = ("#7fd6a4", "none", "#ecc66f", "#ff9671", "italic #ffb3c7 on #56283a")
_LIGHT = ("#176e3f", "none", "#855c00", "#b8330f", "italic #8f1239 on #f7c9d6")
_NO_COLOUR = ("dim", "none", "bold", "bold italic", "italic reverse")


@dataclass(frozen=True)
class Tints:
    levels: tuple[Style, ...]  # one for each of SURPRISE_NAMES
    unknown: Style
    primary: Style
    accent: Style

    def of(self, token: TokenScore) -> Style:
        return self.unknown if token.unknown else self.of_logprob(token.logprob)

    def of_logprob(self, logprob: float) -> Style:
        return self.levels[bisect(SURPRISE_STEPS, -logprob)]

    def bar_of(self, token: TokenScore) -> Style:
        tint = self.of_logprob(token.logprob)
        return tint if tint.color else MUTED

    def paint(self, text: str, tokens: Iterable[TokenScore]) -> Text:
        """`text`, safe to show, with each of its scored tokens tinted."""
        painted = Text(visible(text, multiline=True))
        for token in tokens:
            painted.stylize(self.of(token), token.start, token.end)
        return painted

    def waiting(self, progress: Progress, width: int = 12) -> Text:
        done = progress_bar(progress.fraction, width)
        return Text.assemble((done, self.primary), " ", visible(progress.message))

    def legend(self) -> Text:
        pairs = [*zip(SURPRISE_NAMES, self.levels, strict=True), ("unknown", self.unknown)]
        return Text("  ").join(Text(name, style) for name, style in pairs)


def tints(app: App[Any]) -> Tints:
    """The styles for the app's present theme."""
    colours = app.theme_variables
    names = _NO_COLOUR if app.no_color else _DARK if app.current_theme.dark else _LIGHT
    return _tints(names, colours["text-primary"], colours["text-accent"])


@cache
def _tints(names: tuple[str, ...], primary: str, accent: str) -> Tints:
    *levels, unknown = map(Style.parse, names)
    primary_style, accent_style = (
        Style(color=Color.parse(colour).rich_color) for colour in (primary, accent)
    )
    return Tints(tuple(levels), unknown, primary_style, accent_style)
