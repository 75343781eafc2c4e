"""The files that git hands to an editor, and the settings that say how to read them."""

import re
import shutil
from pathlib import Path

_MESSAGE = re.compile(
    r"\w+_EDITMSG|(MERGE|SQUASH)_MSG|EDIT_DESCRIPTION|REPLACE_EDITOBJ|git-rebase-todo"
)
_SCISSORS = " ------------------------ >8 ------------------------"
_AUTOMATIC_COMMENTS = "#;@!$%^&|:"
_PATCHES = ("addp-hunk-edit.diff", "ADD_EDIT.patch")


def is_awaited(path: Path) -> bool:
    """Whether git goes on or gives up by the editor's exit status."""
    return _is_message(path) or is_patch(path) or path.name.startswith(".gitsendemail.msg")


def is_patch(path: Path) -> bool:
    return path.name in _PATCHES


def expected_encoding(path: Path) -> str | None:
    """Git's own for a message. A patch has none: it is in the encoding of the file it changes."""
    return (setting(r"i18n\.commitencoding") or "utf-8") if _is_message(path) else None


def comment(message: str) -> str:
    """What begins the comment lines of a message that git has prepared."""
    chosen = setting(r"core\.comment(char|string)") or "#"
    if chosen.lower() != "auto":
        return chosen
    # Git chose a character that starts no line of the message, and put its comments last.
    last_line = message.partition(_SCISSORS)[0].rstrip().rpartition("\n")[2]
    return next((each for each in _AUTOMATIC_COMMENTS if last_line.startswith(each)), "#")


def setting(pattern: str) -> str:
    """The last value of the settings whose names match, or an empty string."""
    import subprocess

    if not shutil.which("git"):
        return ""
    command = ["git", "config", "--null", "--get-regexp", f"^{pattern}$"]
    found = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    return found.stdout.rstrip("\0").rpartition("\n")[2]


def _is_message(path: Path) -> bool:
    from_mail = path.parts[-2:] == ("rebase-apply", "final-commit")  # git am --interactive
    return from_mail or bool(_MESSAGE.fullmatch(path.name))
