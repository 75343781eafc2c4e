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


Text = str | Message


@dataclass(frozen=True)
class Authors:
    """Whose messages to keep. Text that has no author, such as a note, is always kept."""

    names: tuple[str, ...] = ()
    own: bool = False
    """With no names: there must be just one author, who is then taken to be the user."""

    def keep(self, texts: Iterable[Text]) -> Iterator[str]:
        if self.names:
            return _by_name(texts, self.names)
        if self.own:
            return _by_sole_author(texts)
        return (text if isinstance(text, str) else text.text for text in texts)


EVERYONE = Authors()


def name_key(name: str) -> str:
    # WhatsApp puts "~" before the name of someone who is not a contact.
    return " ".join(normalize("NFKC", name).casefold().strip("~@").split())


class _Tally:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._names: dict[str, str] = {}

    def add(self, message: Message) -> None:
        if message.names:
            self._names.setdefault(message.account, message.names[0])
        if message.text:
            self._counts[message.account] += 1

    def __len__(self) -> int:
        return len(self._counts)

    def listed(self) -> str:
        entries = [
            f"{self._label(account)!r} ({count:,})"
            for account, count in self._counts.most_common(_MOST_LISTED)
        ]
        more = len(self) - len(entries)
        return ", ".join(entries) + (f" and {more:,} more" if more else "")

    def _label(self, account: str) -> str:
        name = self._names.get(account)
        return f"{name} <{account}>" if name and "@" in account else name or account


def _by_name(texts: Iterable[Text], names: tuple[str, ...]) -> Iterator[str]:
    wanted, tally, found = set(map(name_key, names)), _Tally(), False
    for text in texts:
        if isinstance(text, str):
            yield text
            continue
        tally.add(text)
        addressed = (f"{name} <{text.account}>" for name in text.names)
        if wanted.isdisjoint(map(name_key, (text.account, *text.names, *addressed))):
            continue
        if text.text:
            found = True
            yield text.text
        else:
            wanted.add(name_key(text.account))
    if tally and not found:
        raise AuthorError(
            f"No message is by {' or '.join(map(repr, names))}. "
            f"Pass --author with one of {tally.listed()}."
        )


def _by_sole_author(texts: Iterable[Text]) -> Iterator[str]:
    tally = _Tally()
    held: list[str] = []  # nothing is handed on until it is known to be the user's
    for text in texts:
        if isinstance(text, str):
            yield text
            continue
        tally.add(text)
        if len(tally) <= 1:
            held.append(text.text)
    if len(tally) > 1:
        raise AuthorError(
            f"The messages have {len(tally):,} authors. Say which is you with --author: "
            f"{tally.listed()}."
        )
    yield from held
