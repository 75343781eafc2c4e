"""The Write screen's keys, in the footer's order, and the words that explain them."""

from textual.binding import Binding, BindingType

from foretype_tui.settings import MOST_SUGGESTIONS

RANKS = range(1, MOST_SUGGESTIONS + 1)
FUNCTION_KEYS = 5  # that pick a suggestion


def _bind(key: str, action: str, tooltip: str, footer: str = "", name: str = "") -> Binding:
    """A key that comes before the editor's own, and is in the footer if it has a label for it."""
    name = "write." + (name or action.replace("_", "-"))
    return Binding(key, action, footer, bool(footer), priority=True, tooltip=tooltip, id=name)


def _pick(rank: int) -> Binding:
    keys = f"f{rank},alt+{rank}" if rank <= FUNCTION_KEYS else f"alt+{rank}"
    return _bind(keys, f"pick({rank})", f"Accept suggestion {rank}", name=f"pick-{rank}")


BINDINGS: list[BindingType] = [
    _bind("tab", "accept", "Accept the highlighted suggestion, or indent", "Accept"),
    _bind("ctrl+n", "next", "Highlight the next suggestion", "Next"),
    _bind("ctrl+g", "sample", "Sample the sentence's end; again for more", "Sample"),
    _bind("ctrl+s", "save", "Save", "Save"),
    _bind("right", "accept_word", "Accept one word of the grey text, at a line's end", "Word"),
    _bind("ctrl+r", "plain", "Switch to the plain n-gram model, or back", "Plain"),
    _bind("ctrl+l", "pause", "Pause or resume learning", "Pause"),
    _bind("ctrl+f", "prompt('Find')", "Find", "Find", name="find"),
    _bind("f6", "quiet", "Switch to the quiet view, or back", "Quiet"),
    _bind("f12,alt+s", "spelling", "Check the spelling of the next doubtful word", "Spelling"),
    _bind("f8", "forget", "Forget the highlighted suggestion", "Forget"),
    _bind("shift+tab", "previous", "Highlight the previous suggestion, or outdent"),
    *map(_pick, RANKS),
    _bind("f10,alt+r", "read", "Read the sentence or the selection aloud"),
    _bind("ctrl+backslash", "prompt('FindToReplace')", "Find and replace", name="replace"),
    _bind("alt+g", "prompt('GoToLine')", "Go to a line", name="go-to-line"),
    _bind("ctrl+c", "copy", "Copy the selection"),
    _bind("ctrl+j", "new_line", "Start a new line, with no marker or indent"),
    Binding("down", "arrow(1)", show=False, priority=True),
    Binding("up", "arrow(-1)", show=False, priority=True),
    Binding("enter", "enter", "Done", show=False, priority=True),
    Binding("escape", "escape", "Cancel", show=False),
]

# The palette's switches: a setting, the value that it is given, and the entry's title.
SWITCHES = [
    ("list", "cursor", "Show the list under the cursor"),
    ("list", "panel", "Show the list in its panel"),
    ("steady", True, "Keep the list steady once it is drawn"),
    ("steady", False, "Let the network change the list: not steady"),
    ("speak", True, "Speak the highlighted suggestion"),
    ("speak", False, "Do not speak suggestions"),
]

HELP = """\
Grey text shows when the model is sure enough, and Tab takes it. A percentage is the chance of \
that word after the underlined ones, given any letters that you have typed of it. 3-gram means \
that all three were seen together. ✎ changes typed letters. </s> is the chance that the sentence \
ends here.

Perplexity is how many words the model was choosing between, on average. Each word's tint and \
bar show its surprise, −log₂ p."""
