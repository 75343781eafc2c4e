"""The bottom line: the keys that work now."""

from collections.abc import Callable

from rich.style import Style
from rich.text import Text
from textual.binding import ActiveBinding

from foretype_tui.widgets.lines import Lines, spread
from foretype_tui.widgets.tints import BOLD, tints

_ALWAYS_SHOWN = ("app.screen", "app.palette", "app.help", "app.quit")


class Footer(Lines):
    """One widget, where Textual's footer mounts one for each key, which slows the start.

    Keys that don't fit are left out from the end; help lists them all.
    """

    DEFAULT_CSS = "Footer { dock: bottom; height: 1; padding: 0 1; background: $panel; }"

    def __init__(self, bindings: Callable[[], list[tuple[str, ActiveBinding]]]) -> None:
        super().__init__()
        self._named_bindings = bindings

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    @property
    def link_style(self) -> Style:
        """Keys keep their own look, not a link's."""
        return Style()

    def draw(self, width: int) -> list[Text]:
        named = self._named_bindings()
        shown = {active.binding.id: active for _, active in named if active.binding.show}
        gap = Text("  ")
        right = gap.join(self._key(shown.pop(name)) for name in _ALWAYS_SHOWN if name in shown)
        keys = [self._key(active) for active in shown.values()]
        while keys and gap.join([*keys, right]).cell_len > width:
            keys.pop()
        return [spread(gap.join(keys), right, width)]

    def _key(self, active: ActiveBinding) -> Text:
        binding = active.binding
        key = Text.assemble(
            (self.app.get_key_display(binding), tints(self.app).accent + BOLD),
            " ",
            binding.description.lower(),
        )
        key.apply_meta({"@click": f"app.simulate_key({binding.key!r})"})
        return key
