"""The words around the text on the Write screen. `keys` gives each binding's key by its id."""

from collections.abc import Mapping

from foretype.document.commit import SUBJECT_COLUMNS, CommitMessage
from foretype.results import Outlook

_USES = {
    "write.accept": "takes the grey suggestion",
    "write.next": "moves to another",
    "write.sample": "samples the rest of the sentence",
    "write.find": "finds and replaces",
    "write.quiet": "hides or shows the figures",
    "app.model": "chooses a model",
    "app.palette": "lists every command",
}


def hint(keys: Mapping[str, str]) -> str:
    lines = [f"  {keys[name]:4} {use}" for name, use in _USES.items() if name in keys]
    return "\n".join(["", "Start typing.", *lines])


def learning_tip(keys: Mapping[str, str]) -> str:
    palette = keys.get("app.palette", "The menu")
    return f"{palette} can learn from your notes, mail or commits · esc hides this"


def subject(commit: CommitMessage) -> str:
    columns = commit.subject_columns
    return f"subject {columns}/{SUBJECT_COLUMNS}" + ", too long" * (columns > SUBJECT_COLUMNS)


def context(outlook: Outlook, text: str, order: int) -> str:
    if order == 1:
        return "in any context"
    tokens = outlook.context
    words = " ".join(text[tokens[0].start : tokens[-1].end].split("\n")) if tokens else ""
    return f"after “{words}”" if words else "at a sentence's start"
