"""Chooses the live model: a corpus or a file, an order and a method. The text stays."""

import os
from collections.abc import Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.events import Click
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

import foretype
from foretype.errors import Error
from foretype.ngram.smoothing import MAX_ORDER
from foretype.pipeline.methods import SMOOTHING
from foretype_tui.answers import read_path
from foretype_tui.app import ForetypeApp
from foretype_tui.display import visible
from foretype_tui.widgets.dialogs import Dialog, Field
from foretype_tui.widgets.lines import Lines, fitted
from foretype_tui.widgets.tints import BOLD, MUTED, tints

Specs = tuple[str, ...]  # one model, or the parts of a blend


class ValueSelector(Lines, can_focus=True):
    """One of a few values. None stands for the model's own."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Previous"),
        Binding("right", "step(1)", "Next"),
    ]

    def __init__(self, label: str, values: Sequence[object], value: object) -> None:
        super().__init__()
        self._label, self._values = label, [None, *values]
        self.value = value if value in values else None

    def action_step(self, step: int) -> None:
        self.value = self._values[(self._values.index(self.value) + step) % len(self._values)]
        self.refresh()

    def on_click(self, event: Click) -> None:
        self.action_step(-1 if event.x <= 10 else 1)

    def draw(self, width: int) -> list[Text]:
        style = tints(self.app).accent + BOLD if self.has_focus else ""
        return [
            Text.assemble((f" {self._label:8}", MUTED), (f"‹ {self.value or 'default'} ›", style))
        ]


class Picker(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        # Priority, since the field has these keys too, for scrolling.
        Binding("down", "move(1)", "Next", priority=True),
        Binding("up", "move(-1)", "Previous", priority=True),
        Binding("pagedown", "move(8)", "Next page", priority=True),
        Binding("pageup", "move(-8)", "Previous page", priority=True),
        Binding("enter", "submit", "Load"),
    ]

    app: ForetypeApp

    def __init__(self) -> None:
        super().__init__()
        options = self.app.live.options
        self._field = Field(placeholder="Type to search, or give the path of a file or folder")
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._order = ValueSelector("order", range(1, MAX_ORDER + 1), options.get("order"))
        self._method = ValueSelector("method", list(SMOOTHING), options.get("smoothing"))
        self._status = Static()
        self._known = _sources(tuple(self.app.live.specs))
        self._listed: list[Specs] = []
        self._search: str | None = None

    def compose(self) -> ComposeResult:
        with self.box("Choose a model", "↑↓ corpus · tab ←→ order, method · enter load · esc"):
            yield from (self._field, self._list, self._order, self._method, self._status)

    def on_mount(self) -> None:
        self._filter()
        self.app.status_changed.subscribe(self, lambda _: self._show_progress())

    def on_input_changed(self) -> None:
        self._filter()

    def on_option_list_option_selected(self) -> None:
        self.action_submit()

    def _filter(self) -> None:
        search = self._field.value.strip()
        if search == self._search:
            return
        self._search = search
        listed = [each for each in self._known if search.lower() in " ".join(each).lower()]
        listed.sort(key=lambda each: each != (search,))
        if search and (search,) not in listed:
            path = str(read_path(search))
            listed.insert(0 if os.path.exists(path) else len(listed), (path,))  # noqa: PTH110
        self._listed = listed
        other = "a text, model or ARPA file, or a folder"
        self._list.set_options(_option(each, self._known.get(each, other)) for each in listed)
        self._list.highlighted = 0

    def action_move(self, step: int) -> None:
        self._filter()
        self._list.highlighted = max((self._list.highlighted or 0) + step, 0)

    def action_submit(self) -> None:
        self._filter()
        specs = list(self._listed[self._list.highlighted or 0])
        # The tokenizer and the like belong to the corpus that they were given for.
        options = dict(self.app.live.options) if specs == self.app.live.specs else {}
        if self._method.value != options.get("smoothing"):
            options.pop("parameter", None)
        options |= {"order": self._order.value, "smoothing": self._method.value}
        self.run_worker(self._load(specs, options), exclusive=True)

    async def _load(self, specs: list[str], options: dict[str, Any]) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        try:
            if await self.app.load_model(specs, **given) and self.app.screen is self:
                self.app.pop_screen()
        except Error as error:
            self._status.update(
                Text(visible(str(error), multiline=True), tints(self.app).levels[3])
            )

    def _show_progress(self) -> None:
        if loading := self.app.live.loading:
            self._status.update(tints(self.app).waiting(loading.progress, 20))


def _sources(current: Specs) -> dict[Specs, str]:
    """The models that can be named, each with its description. The one in use comes first."""
    sources: dict[Specs, str] = {("everyday",): "chat and general English: the best for writing"}
    for entry in foretype.corpora():
        note = entry.description if entry.present else f"(absent) {entry.description}"
        sources.setdefault((entry.name,), note)
    return {current: "in use"} | sources if current else sources


def _option(specs: Specs, description: str) -> Option:
    name = Text(" " + visible(" + ".join(specs)))
    return Option(Text.assemble(fitted(name, max(name.cell_len + 2, 18)), (description, MUTED)))
