"""What every screen has: the header, the footer, named keys and entries in the palette."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult, SystemCommand
from textual.binding import ActiveBinding, Binding
from textual.dom import DOMNode
from textual.events import Key, Paste

from foretype_tui.app import ForetypeApp
from foretype_tui.display import order_name, progress_bar, visible
from foretype_tui.terminal import OrderedScreen
from foretype_tui.widgets.dialogs import Accept, Help, InputDialog
from foretype_tui.widgets.lines import Lines, spread
from foretype_tui.widgets.tints import BOLD, MUTED, UNDERLINE, tints

_ALWAYS_SHOWN = ("app.screen", "app.palette", "app.help", "app.quit")


class BaseScreen(OrderedScreen):
    """A screen implements `compose_body`, and may set `HELP` to a few lines for the help panel.

    A binding with an id can be remapped, and is listed in help and in the palette: by its
    tooltip if it has one, since a description must be short enough for the footer.
    """

    app: ForetypeApp

    def compose(self) -> ComposeResult:
        yield Header()
        yield from self.compose_body()
        yield Footer()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """A key from the settings comes before any default. Textual prefers the screen's own."""
        active, chosen = super().active_bindings, self.app.live.settings.keys
        for node in (self.focused or self.app, self.app):
            for binding in Binding.make_bindings(node.BINDINGS if chosen else []):
                if binding.id in chosen and node.check_action(binding.action, ()):
                    for each in Binding.make_bindings([binding.with_key(chosen[binding.id])]):
                        if each.key not in active or active[each.key].binding.id not in chosen:
                            active[each.key] = ActiveBinding(node, each, True, each.tooltip)
        return active

    def named_bindings(self) -> list[tuple[str, ActiveBinding]]:
        """Each action that has a key now, with its keys as they are shown."""
        groups: dict[str, list[ActiveBinding]] = {}
        for active in sorted(self.active_bindings.values(), key=self._place):
            if active.binding.id and active.enabled:
                groups.setdefault(active.binding.id, []).append(active)
        display = self.app.get_key_display
        return [
            (" ".join(dict.fromkeys(display(each.binding) for each in group)), group[0])
            for group in groups.values()
        ]

    def _place(self, active: ActiveBinding) -> tuple[bool, bool, int]:
        """The screen's keys as it lists them, then its widgets', then the app's."""
        ids = [each.id for each in active.node.BINDINGS if isinstance(each, Binding)]
        index = ids.index(active.binding.id) if active.binding.id in ids else len(ids)
        return active.node is self.app, active.node is not self, index

    def commands(self) -> Iterator[SystemCommand]:
        """The palette's entries. A screen adds its actions that have no key."""
        for keys, (node, binding, *_) in self.named_bindings():
            if binding.id != "app.palette":
                run = partial(self.app.run_action, binding.action, node)
                yield SystemCommand(binding.tooltip or binding.description, keys, run)

    def key_for(self, name: str) -> str:
        """The first key of the binding with this id as it is shown, after any remapping."""
        named = (each.binding for each in self.active_bindings.values() if each.binding.id == name)
        return next(map(self.app.get_key_display, named), "")

    def check_key_names(self, *others: DOMNode) -> None:
        """Warns of remapped ids that are meant for this screen, but are not among its bindings.

        A screen that checks `others` too answers for every id that names no other screen.
        """
        nodes = (self, *others)
        known = {each.id or "" for node in nodes for each in Binding.make_bindings(node.BINDINGS)}
        groups = {name.partition(".")[0] for name in known}
        for name in self.app.live.settings.keys.keys() - known:
            group = name.partition(".")[0]
            if group in groups or (others and group not in self.app.MODES):
                self.app.live.warn(f"The settings remap {name!r}, which is no action. See help.")

    async def ask(self, title: str, hint: str, value: object, accept: Accept) -> None:
        await self.app.push_screen(InputDialog(title, hint, visible(str(value)), accept))

    async def action_pick_model(self) -> None:
        from foretype_tui.widgets.picker import Picker

        await self.app.push_screen(Picker())

    async def action_help(self) -> None:
        await self.app.push_screen(Help(self.HELP or "", self.named_bindings()))


class LetteredScreen(BaseScreen):
    """A screen that holds no editor, so that plain letters can be its keys."""

    AUTO_FOCUS: ClassVar[str] = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012

    def on_mount(self) -> None:
        self.check_key_names()

    async def take(self, event: Key | Paste) -> None:
        if isinstance(event, Paste):
            self.take_paste(event.text)
        else:
            await self.run_binding(event.key)


def bind(name: str, keys: str, action: str, tooltip: str, footer: str = "") -> Binding:
    """A key that is in the footer if it has a label for it."""
    return Binding(keys, action, footer or tooltip, bool(footer), tooltip=tooltip, id=name)


class Header(Lines):
    """The screens' tabs, the model and whether it is learning."""

    DEFAULT_CSS = "Header { dock: top; height: 1; padding: 0 1; background: $panel; }"

    app: ForetypeApp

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
            if model.smoothing == "mixture":  # its parts have orders of their own
                del details[0]
        else:
            name = "no model"
        state = ["plain"] if live.plain else ["neural"] if live.refines else []
        state.append(live.learning_state)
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


class Footer(Lines):
    """The keys that work now, as far as they fit. Help lists them all.

    It is one widget, where Textual's footer mounts one for each key, which slows the start.
    """

    DEFAULT_CSS = "Footer { dock: bottom; height: 1; padding: 0 1; background: $panel; }"

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def draw(self, width: int) -> list[Text]:
        assert isinstance(self.screen, BaseScreen)
        named = self.screen.named_bindings()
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
