"""Several sources of lines or records, read as one stream that can be written out again."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path

from foretype.errors import SourceError
from foretype.results import Report, silent
from foretype.text.batches import in_batches
from foretype.text.sources import Batch, ReadOptions, SourceReader, open_records, text_files

_WIDE_CODECS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


class RecordReader:
    """A folder stands for its files, and a named corpus for the lines of its text."""

    def __init__(
        self,
        names: Sequence[str],
        encoding: str | None = None,
        field: str | None = None,
        report: Report = silent,
    ) -> None:
        self._encoding, self._field, self._report = encoding, field, report
        self.header = b""  # the byte-order mark and header rows that go before the first batch
        self._has_header = False  # until a source has given a record
        self._ended = True  # what `join` last gave ends with a line end
        self.sources: list[Path | str] = []
        for name in names:
            [corpus] = SourceReader(name, ReadOptions(encoding, field)).corpora
            if corpus.key == "-" or not corpus.personal or corpus.key.startswith("git:"):
                self.sources.append(name)
            else:
                self.sources += text_files(Path(name).expanduser(), report)

    def batches(self, one_header: bool = False) -> Iterator[Batch]:
        """With `one_header`, a source whose header differs from the first one's is refused."""
        for source in self.sources:
            if isinstance(source, str) and source != "-":
                self._take_header(source, b"", one_header)
                texts = SourceReader(source, ReadOptions(report=self._report)).texts()
                lines = (line for text in texts for line in text.split("\n") if line)
                for batch in in_batches(lines):
                    yield Batch([f"{line}\n".encode() for line in batch], batch)
                continue
            with open_records(source, self._encoding, self._field, self._report) as records:
                if not self._has_header:
                    self.header = records.header or self.header
                for each in records.batches:  # a file without records may have any header
                    self._take_header(records.name, records.header, one_header)
                    yield each

    def _take_header(self, name: str, header: bytes, one_header: bool) -> None:
        if not self._has_header:
            self.header, self._has_header = header, True
        elif one_header and _bare(header) != _bare(self.header):
            raise SourceError(
                f"{name} has another header or encoding than the first source, so their records "
                "can't share one output. Filter them one at a time."
            )

    def join(self, records: list[bytes]) -> bytes:
        """A file's last record may lack a line end, and gets one only if another follows."""
        if len(self.sources) == 1 or not records:
            return b"".join(records)
        marked = (codec for codec in _WIDE_CODECS if self.header.startswith("\ufeff".encode(codec)))
        named = codecs.lookup(self._encoding or "utf-8").name
        codec = next(marked, named if named in _WIDE_CODECS else "utf-8")
        ends = "\n".encode(codec), "\r".encode(codec)
        # A batch is from one file, so only its last record can lack a line end.
        lead, self._ended = b"" if self._ended else ends[0], records[-1].endswith(ends)
        return b"".join([lead, *records])


def _bare(header: bytes) -> bytes:
    return header.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n")
