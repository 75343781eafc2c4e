"""Writes a given text with whatever suggestions fit it, so that a tour outlives its model."""

from collections.abc import Iterator

from foretype_tui.demo.keys import Keystroke, pressed, typed
from foretype_tui.write.analysis import SUGGESTIONS
from foretype_tui.write.screen import WriteScreen


def written(text: str, screen: WriteScreen) -> Iterator[Keystroke]:
    """Each stroke must have been taken before the next is asked for."""
    editor = screen.editor
    while text:
        gains = [_gain(text, screen, index) for index in range(SUGGESTIONS)]
        if (gain := max(gains)) > 1:
            index = gains.index(gain)
            yield pressed(
                "tab" if screen.suggestion() is screen.suggestion(index) else f"f{index + 1}"
            )
            spaced = text[gain] == editor.text[editor.cursor - 1] == " "
            text = text[gain + spaced :]
        else:
            yield from typed(text[0])
            text = text[1:]


def _gain(text: str, screen: WriteScreen, index: int) -> int:
    """How much of `text` a suggestion enters. What follows must want its space, or remove it."""
    if (suggestion := screen.suggestion(index)) is None:
        return 0
    begun = screen.editor.text[suggestion.start : screen.editor.cursor]
    if not (suggestion.text.startswith(begun) and (begun + text).startswith(suggestion.text)):
        return 0
    gain = len(suggestion.text) - len(begun)
    following = text[gain : gain + 1]
    return gain * (following in (" ", "\n") or screen.app.live.model.tokenizer.attaches(following))
