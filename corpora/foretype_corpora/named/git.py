"""The commit messages of the current repository."""

import os
import re
import subprocess
from collections.abc import Iterator

from foretype_corpora.corpus import Authors, Corpus, Message
from foretype_corpora.errors import CorpusError

_TRAILER = re.compile(
    r"^(?:(?:[\w-]+-(?:by|to|on|id)|cc|fixes|closes|refs|link): .*"
    r"|\(cherry picked from commit \w+\)|This reverts commit \w+\.)$\n?",
    re.IGNORECASE | re.MULTILINE,
)
_UNSET = "Can't tell which commits are yours. Set `git config user.email`."


def in_repository() -> bool:
    try:
        _head()
    except CorpusError:
        return False
    return True


def open_git(authors: Authors) -> Corpus:
    folder, commit = _head()
    email = None
    if authors.own:
        email = _git("config", "--default=", "user.email", problem=_UNSET).strip().casefold()
        if not email and not authors.names:
            raise CorpusError(_UNSET)

    def read() -> Iterator[str]:
        log = _git(
            *(f"--git-dir={folder}", "log", commit, "--reverse", "--no-merges"),
            *("--no-show-signature", "--encoding=UTF-8", "-z", "--format=%ae%n%an%n%B", "--"),
            problem="git can't read this repository's history. Run `git log` to see why.",
        )
        commits = (entry.split("\n", 2) for entry in log.split("\0") if entry)
        messages = (
            Message(_TRAILER.sub("", text).strip(), address, (name,))
            for address, name, text in commits
        )
        return Authors((*authors.names, *filter(None, [email]))).keep(messages)

    stamp = f"{commit} {email} {authors}"
    return Corpus("git", f"git:{folder}", stamp, 0, personal=True, read=read)


def _head() -> tuple[str, str]:
    """The repository's folder, which its work trees share, and the commit that is checked out."""
    problem = "The git corpus needs a repository with commits. Run this inside one."
    found = _git("rev-parse", "--git-common-dir", "--verify", "HEAD", problem=problem)
    folder, commit = found.rstrip("\n").rsplit("\n", 1)
    return os.path.realpath(folder), commit


def _git(*arguments: str, problem: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=True
        )
    except OSError as error:
        raise CorpusError("The git corpus needs the git program. Install it.") from error
    except subprocess.CalledProcessError as error:
        raise CorpusError(problem) from error
    return done.stdout.decode(errors="replace")
