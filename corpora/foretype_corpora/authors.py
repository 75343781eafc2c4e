"""Who wrote each message of a chat or a mailbox, and keeping the user's own."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from unicodedata import normalize

from foretype_corpora.errors import AuthorError

_MOST_LISTED = 12


@dataclass(frozen=True, slots=True)
class Message:
    """A text with an author. One without text only says which names an account has."""

    text: str
    account: str
    """An address or an id, or the name where there is nothing else."""
    names: tuple[str, ...] = ()

    def is_by(self, keys: set[str]) -> bool:
        addressed = (f"{name} <{self.account}>" for name in self.names)
        return not keys.isdisjoint(map(name_key, (self.account, *self.names, *addressed)))


Text = str | Message


@dataclass(frozen=True)
class Authors:
    """Whose messages to keep. Text that has no author, such as a note, is always kept."""

    names: tuple[str, ...] = ()
    own: bool = False
    """With no names: there must be just one author, who is then taken to be the user."""

    def keep(self, texts: Iterable[Text]) -> Iterator[str]:
        wanted, found = set(map(name_key, self.names)), False
        counts: Counter[str] = Counter()
        names: dict[str, str] = {}  # of the accounts
        held: list[str] = []  # a sole author's, until it is known that there is no other
        for text in texts:
            if isinstance(text, str) or not (wanted or self.own):
                yield text if isinstance(text, str) else text.text
                continue
            if text.names:
                names.setdefault(text.account, text.names[0])
            if text.text:
                counts[text.account] += 1
            if not wanted and len(counts) <= 1:
                held.append(text.text)
            elif wanted and text.is_by(wanted):
                if not text.text:
                    wanted.add(name_key(text.account))
                found = found or bool(text.text)
                yield text.text
        if wanted and counts and not found:
            raise AuthorError(
                f"No message is by {' or '.join(map(repr, self.names))}. "
                f"Pass --author with one of {_listed(counts, names)}."
            )
        if not wanted and len(counts) > 1:
            raise AuthorError(
                f"The messages have {len(counts):,} authors. Say which is you with --author: "
                f"{_listed(counts, names)}."
            )
        yield from held


EVERYONE = Authors()


def name_key(name: str) -> str:
    # WhatsApp puts "~" before the name of someone who is not a contact.
    return " ".join(normalize("NFKC", name).casefold().strip("~@").split())


def _listed(counts: Counter[str], names: dict[str, str]) -> str:
    entries = []
    for account, count in counts.most_common(_MOST_LISTED):
        name = names.get(account)
        label = f"{name} <{account}>" if name and "@" in account else name or account
        entries.append(f"{label!r} ({count:,})")
    more = len(counts) - len(entries)
    return ", ".join(entries) + (f" and {more:,} more" if more else "")
