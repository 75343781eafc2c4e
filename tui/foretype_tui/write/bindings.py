"""The Write screen's keys, in the footer's order, and its help."""

from textual.binding import Binding, BindingType

from foretype_tui.write.analysis import SUGGESTIONS


def _bind(key: str, action: str, name: str, tooltip: str, *, show: bool = True) -> Binding:
    # Priority puts these before the editor's own keys.
    identifier = "write." + action.translate(str.maketrans("_(", "--", ")"))
    return Binding(key, action, name, show, priority=True, tooltip=tooltip, id=identifier)


BINDINGS: list[BindingType] = [
    _bind("tab", "accept", "Accept", "Accept the highlighted suggestion, or indent"),
    _bind("ctrl+n", "next", "Next", "Highlight the next suggestion"),
    _bind("ctrl+g", "sample", "Sample", "Sample the sentence's end; again for more"),
    _bind("ctrl+s", "save", "Save", "Save"),
    _bind("right", "accept_word", "Word", "Accept one word, at a line's end"),
    _bind("ctrl+r", "plain", "Plain", "Switch to the plain n-gram model, or back"),
    _bind("ctrl+l", "pause", "Pause", "Pause or resume learning"),
    _bind("ctrl+f", "find", "Find", "Find"),
    _bind("f6", "quiet", "Quiet", "Switch to the quiet view, or back"),
    _bind("f8", "forget", "Forget", "Forget the highlighted suggestion"),
    _bind(
        "shift+tab",
        "previous",
        "Previous",
        "Highlight the previous suggestion, or outdent",
        show=False,
    ),
    *(
        _bind(f"f{rank}", f"pick({rank})", "Pick", f"Accept suggestion {rank}", show=False)
        for rank in range(1, SUGGESTIONS + 1)
    ),
    _bind("ctrl+backslash", "replace", "Replace", "Find and replace", show=False),
    _bind("alt+g", "go_to_line", "Line", "Go to a line", show=False),
    _bind("ctrl+c", "copy", "Copy", "Copy the selection", show=False),
    _bind(
        "ctrl+j", "new_line", "New line", "Start a new line, with no marker or indent", show=False
    ),
    Binding("enter", "enter", "Done", show=False, priority=True),
    Binding("escape", "escape", "Cancel", show=False),
]

HELP = """\
The grey text is the model's best guess. A percentage is the chance of that word after the \
underlined ones, and 3-gram means that all three were seen together. ✎ changes typed letters. \
</s> is the chance that the sentence ends here.

Perplexity is how many words the model was choosing between, on average. Each word's tint and \
bar show its surprise, −log₂ p."""
