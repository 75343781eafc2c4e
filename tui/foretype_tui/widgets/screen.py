"""What every screen has: the header, the footer and entries in the command palette."""

from collections.abc import Iterator
from functools import partial

from textual.app import ComposeResult, SystemCommand
from textual.binding import ActiveBinding, Binding
from textual.screen import Screen

from foretype_tui.base import BaseApp
from foretype_tui.widgets.footer import Footer
from foretype_tui.widgets.header import Header


class BaseScreen(Screen[None]):
    """A screen implements `compose_body`, and may set `HELP` to a few lines for the help panel.

    A binding with an id can be remapped, and is listed in help and in the palette: by its
    tooltip if it has one, since a description must be short enough for the footer.
    """

    app: BaseApp

    def compose(self) -> ComposeResult:
        yield Header()
        yield from self.compose_body()
        yield Footer(self.named_bindings)

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """A key from the settings comes before any default. Textual prefers the screen's own."""
        active, chosen = super().active_bindings, self.app.settings.keys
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
