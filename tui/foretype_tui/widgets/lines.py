"""The base of the small panels that are redrawn at every key."""

from rich.style import Style
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

_NARROWEST = 8  # cells; a narrower panel is drawn at this width and then cut


class Lines(Widget):
    """Shows the lines that `draw` returns, cut to fit. It needs a height from CSS.

    Unlike `Static.update`, a `refresh` here never lays the screen out again.
    """

    ALLOW_SELECT = False
    _lines: list[Text] | None
    _base: Style  # `rich_style`, which is worked out anew at each use

    @property
    def link_style(self) -> Style:
        """What can be clicked keeps its own look, not a link's."""
        return Style()

    def draw(self, width: int) -> list[Text]:
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        self._lines = None  # Textual asks for no line that it has cached
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if self._lines is None:
            self._lines, self._base = self.draw(max(self.size.width, _NARROWEST)), self.rich_style
        style, width = self._base, self.size.width
        if y >= len(self._lines):
            return Strip.blank(width, style)
        line = self._lines[y]
        # Text.render drops the base style of a text that has no spans.
        strip = Strip(Text.assemble(line).render(self.app.console))
        return strip.adjust_cell_length(width).apply_style(style)


def fitted(text: Text, width: int) -> Text:
    """`text` padded or cut to exactly `width` cells."""
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text


def spread(left: Text, right: Text, width: int) -> Text:
    """One line with a text at each edge. The left one gives way."""
    return Text.assemble(fitted(left, width - right.cell_len - 1), " ", right)
