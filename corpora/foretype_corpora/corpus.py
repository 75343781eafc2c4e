"""An opened source: its options, whose messages are kept, its text, and its split into parts."""

import dataclasses
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from unicodedata import normalize

from foretype_corpora.credentials import CredentialFilter
from foretype_corpora.errors import AuthorError, CorpusError
from foretype_corpora.progress import Report, silent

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


@dataclass(frozen=True)
class ReadOptions:
    """How the user asked for a source to be read. Its `repr` goes into the source's stamp."""

    encoding: str | None = None
    field: str | None = None
    """A table's text column."""
    own: bool = False
    """Keeps only the user's commits, and refuses a chat or a mailbox with several authors."""
    author: str | Sequence[str] | None = None
    """Keeps only the messages or commits under this name or address, or under any of several."""
    skip_bad: bool = False
    """For `open_records`: a record that can't be parsed has no text, and is not an error."""
    report: Report = dataclasses.field(default=silent, repr=False, compare=False)

    @property
    def authors(self) -> Authors:
        names = (self.author,) if isinstance(self.author, str) else tuple(self.author or ())
        return Authors(names, self.own)


DEFAULTS = ReadOptions()


@dataclass(frozen=True)
class Corpus:
    """A source of text. Nothing is read until `texts` is iterated."""

    name: str
    """Short, for display."""
    key: str
    """The same for the same source, however it was spelled."""
    stamp: str | None
    """Changes whenever the text may have. None for a pipe."""
    size: int
    """Roughly the bytes of text, or 0 if unknown."""
    personal: bool
    """The user's own files or commits, not a public corpus."""
    read: Callable[[], Iterable[Text]] = dataclasses.field(repr=False, compare=False)
    tokenizer: str | None = None
    """The tokenizer that suits it, if the default does not."""
    authors: Authors = EVERYONE

    def texts(self) -> Iterator[str]:
        """Documents or parts of them, in NFC with "\\n" line ends. No sentence spans two."""
        return texts_of([self])


def texts_of(corpora: Sequence[Corpus]) -> Iterator[str]:
    """The texts of corpora that were opened with the same options.

    Authors are judged over all of them, so two mails by two people are like a mailbox of both.
    """
    authors = next((each.authors for each in corpora if each.authors != EVERYONE), EVERYONE)
    try:
        texts = chain.from_iterable(map(_not_blank, corpora))
        for text in authors.keep(_without_answers(texts) if authors.own else texts):
            if text:
                yield normalized(text)
    except AuthorError as error:
        names = ", ".join(corpus.name for corpus in corpora[:3])
        raise AuthorError(f"{names}{', …' if len(corpora) > 3 else ''}: {error}") from error


def _without_answers(texts: Iterable[Text]) -> Iterator[Text]:
    """The texts less the passwords in messages, which another author may have asked for."""
    credentials = CredentialFilter()
    for text in texts:
        if isinstance(text, str) or not text.text:
            yield text
        else:  # a blank message still counts for its author
            yield dataclasses.replace(text, text=credentials.kept(text.text) or " ")


def _not_blank(corpus: Corpus) -> Iterator[Text]:
    empty = True
    for text in corpus.read():
        words = text if isinstance(text, str) else text.text
        if not words.isspace():
            empty = empty and not words
            yield text
    if empty:
        raise CorpusError(f"{corpus.name} holds no text. Choose a source with words in it.")


def normalized(text: str) -> str:
    if "\r" in text or "\x1b" in text:
        # Text saved from a terminal keeps its colour codes, which would be read as "32mThe".
        text = unify_line_ends(re.sub(r"\x1b\[[\d;]*m", "", text))
    return normalize("NFC", text)


def file_stamp(status: os.stat_result) -> str:
    # The change time catches an edit whose tool put the modification time back.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_indices(
    count: int, ratio: Sequence[float] = (80, 10, 10), striped: bool = False
) -> tuple[Sequence[int], ...]:
    """Share out `range(count)` in the given ratio: in blocks, or spread evenly if `striped`."""
    sizes = _sizes(count, ratio)
    if not striped:
        return tuple(range(*ends) for ends in pairwise(accumulate(sizes, initial=0)))
    # Each part spaces its turns evenly over (0, 1); the sentences are dealt in order of turn.
    turns = [(turn + 0.5) / size for size in sizes for turn in range(size)]
    owners = [part for part, size in enumerate(sizes) for _ in range(size)]
    parts: tuple[list[int], ...] = tuple([] for _ in sizes)
    for index, turn in enumerate(sorted(range(count), key=turns.__getitem__)):
        parts[owners[turn]].append(index)
    return parts


def _sizes(count: int, ratio: Sequence[float]) -> list[int]:
    if not 0 < sum(ratio) < float("inf") or min(ratio) < 0:
        raise CorpusError("A split needs shares of 0 or more, not all 0, such as 80/10/10.")
    needed = sum(share > 0 for share in ratio)
    if count < needed:
        raise CorpusError(
            f"A split into {needed} parts needs at least {needed} sentences, and the text has "
            f"{count}. Use a longer text."
        )
    shares = list(accumulate(ratio, initial=0))
    cuts = [round(count * (share / shares[-1])) for share in shares]
    sizes = [end - start for start, end in pairwise(cuts)]
    for part, share in enumerate(ratio):
        if share > 0 and sizes[part] == 0:
            sizes[sizes.index(max(sizes))] -= 1
            sizes[part] = 1
    return sizes
