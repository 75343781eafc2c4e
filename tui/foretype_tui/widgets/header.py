"""The top line: the screens' tabs, the model and whether it is learning."""

from pathlib import PurePath

from rich.style import Style
from rich.text import Text

from foretype_tui.base import BaseApp
from foretype_tui.display import order_name, progress_bar, visible
from foretype_tui.widgets.lines import Lines, spread
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints


class Header(Lines):
    DEFAULT_CSS = "Header { dock: top; height: 1; padding: 0 1; background: $panel; }"

    app: BaseApp

    def on_mount(self) -> None:
        self.app.status_changed.subscribe(self, lambda _: self.refresh())

    def draw(self, width: int) -> list[Text]:
        current = tints(self.app).accent + BOLD + UNDERLINE
        tabs = Text()
        for mode in [] if self.app.inline else self.app.MODES:
            style = current if mode == self.app.current_mode else MUTED
            tabs.append(mode.title(), style + Style.from_meta({"@click": f"app.show('{mode}')"}))
            tabs.append("  ")
        return [spread(tabs, self._status(width - tabs.cell_len - 1), width)]

    @property
    def link_style(self) -> Style:
        """Tabs keep their own look, not a link's."""
        return Style()

    def _status(self, width: int) -> Text:
        """Details are dropped as the room shrinks; the state of learning never is."""
        live = self.app.live
        details: list[str] = []
        if live.loading:
            name = "loading " + progress_bar(live.loading.progress.fraction, 8)
        elif live.predictor:
            model = live.shown_model
            name = visible(PurePath(model.name).name if model.name.startswith("/") else model.name)
            details = [order_name(model.order), model.smoothing]
        else:
            name = "no model"
        neural = bool(live.neural and live.predictor and live.predictor.neural and not live.plain)
        state = ["plain"] * live.plain + ["neural"] * neural + [live.learning_state]
        while details and Text(" · ".join([name, *details, *state])).cell_len > width:
            details.pop()
        learning = live.learning_state == "learning"
        ending = Text.assemble(
            (" · ".join(["", *details, ""]), MUTED),
            (" · ".join(state), tints(self.app).levels[0 if learning else 2]),
        )
        title = Text(name)
        title.truncate(max(width - ending.cell_len, 1), overflow="ellipsis")
        return Text.assemble(title, ending)
