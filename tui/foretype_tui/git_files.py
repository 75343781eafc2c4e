"""The files that git or Jujutsu hands to an editor, and the settings that say how to read them."""

import re
import shutil
from pathlib import Path

from foretype.document.prose import GIT_FILES, GIT_MESSAGES, GIT_PATCHES, SCISSORS

_AUTOMATIC_COMMENTS = "#;@!$%^&|:"
_MOST_OUTPUT = 200_000  # bytes


def is_awaited(path: Path) -> bool:
    """Whether git goes on or gives up by the editor's exit status."""
    return bool(re.fullmatch(GIT_FILES, path.name))


def is_patch(path: Path) -> bool:
    return bool(re.fullmatch(GIT_PATCHES, path.name))


def expected_encoding(path: Path) -> str | None:
    """Git's own for a message. A patch has none: it is in the encoding of the file it changes."""
    if not re.fullmatch(GIT_MESSAGES, path.name):
        return None
    return (path.suffix != ".jjdescription" and setting(r"i18n\.commitencoding")) or "utf-8"


def comment(message: str) -> str:
    """What begins the comment lines of a message that git has prepared."""
    chosen = setting(r"core\.comment(char|string)") or "#"
    if chosen.lower() != "auto":
        return chosen
    # Git chose a character that starts no line of the message, and put its comments last.
    last_line = message.partition(SCISSORS)[0].rstrip().rpartition("\n")[2]
    return next((each for each in _AUTOMATIC_COMMENTS if last_line.startswith(each)), "#")


def staged_words() -> list[str]:
    """The names in what is being committed. For `commit -a`, git gives its editor that index."""
    from foretype.document.commit import names_in

    staged = ["diff", "--cached", "--no-color", "--no-ext-diff", "--no-textconv"]
    paths = _output(*staged, "--name-only", "-z").split("\0")[:-1]
    return names_in(paths, _output(*staged, "--unified=0"))


def setting(pattern: str) -> str:
    """The last value of the settings whose names match, or an empty string."""
    found = _output("config", "--null", "--get-regexp", f"^{pattern}$")
    return found.rstrip("\0").rpartition("\n")[2]


def _output(*arguments: str) -> str:
    """The start of it, or nothing if there is no git or no repository."""
    from subprocess import DEVNULL, PIPE, Popen

    if not shutil.which("git"):
        return ""
    with Popen(["git", *arguments], stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL) as git:
        assert git.stdout
        return git.stdout.read(_MOST_OUTPUT).decode(errors="replace")
