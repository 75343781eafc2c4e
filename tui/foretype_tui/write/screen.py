"""The Write screen."""

from textual.app import ComposeResult
from textual.widgets import TextArea

from foretype_tui.widgets.screen import BaseScreen


class WriteScreen(BaseScreen):
    def compose_body(self) -> ComposeResult:
        self.editor = TextArea()
        yield self.editor

    @property
    def cursor_offset(self) -> int:
        return len(self.editor.get_text_range((0, 0), self.editor.cursor_location))

    def insert_generated(self, text: str) -> None:
        self.editor.insert(text)
