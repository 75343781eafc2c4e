"""The Generate screen's keys, in the footer's order, and its help."""

from textual.binding import BindingType

from foretype_tui.generate.options import OPTIONS
from foretype_tui.widgets.screen import bind

VIEWS = ("batch", "orders", "step")

BINDINGS: list[BindingType] = [
    bind("generate.sample", "enter,space,ctrl+g", "sample", "Sample a new batch", "Sample"),
    bind("generate.draw", "enter,space,ctrl+g", "draw", "Draw the next token", "Draw"),
    bind("generate.take", "right", "take", "Take the highlighted token", "Take"),
    bind("generate.back", "left,backspace", "back", "Back up a token", "Back"),
    bind("generate.word", "slash", "word", "Type the next token yourself"),
    bind("generate.turn-up", "plus,equals_sign", "turn(1)", "Turn the underlined option up"),
    bind("generate.turn-down", "minus", "turn(-1)", "Turn the underlined option down"),
    bind("generate.next-knob", "tab", "underline(1)", "Underline the next option"),
    bind("generate.previous-knob", "shift+tab", "underline(-1)", "Underline the previous option"),
    bind("generate.write", "w", "send", "Send the sentence to Write", "Write"),
    bind("generate.copy", "c", "copy", "Copy the sentence", "Copy"),
    bind("generate.save", "s,ctrl+s", "save", "Save the sentences to a file", "Save"),
    bind("generate.explain", "e", "explain", "Explain the sentence", "Explain"),
    bind("generate.copy-command", "y", "copy_command", "Copy the command that repeats the batch"),
    bind("generate.batch", "1", "view('batch')", "Show one batch"),
    bind("generate.orders", "2", "view('orders')", "Show orders 1 to 4 side by side"),
    bind("generate.step", "3", "view('step')", "Step a token at a time"),
    bind("generate.down", "down", "move(1)", "Select the next one"),
    bind("generate.up", "up", "move(-1)", "Select the one before"),
    bind("generate.right", "right", "across(1)", "Show later tokens, or the next order"),
    bind("generate.left", "left", "across(-1)", "Show earlier tokens, or the order before"),
    *(
        bind(each.identifier, each.key, f"option('{name}')", f"Set {each.label}: {each.about}")
        for name, each in OPTIONS.items()
    ),
    bind("generate.reset", "0", "reset", "Put every option back"),
]

HELP = """\
Each sentence is drawn a token at a time, from <s> to </s>. The figure beside it is its \
perplexity, and ❝ marks one that mostly recites the training text.

An option's letter sets it. Changing an option keeps the seed, so that you see what it did."""
