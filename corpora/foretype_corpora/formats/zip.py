"""A zip archive, read like a folder."""

from collections.abc import Iterator
from functools import partial
from zipfile import ZipFile

from foretype_corpora.authors import Text
from foretype_corpora.filetypes import unreadable
from foretype_corpora.formats.item import Item, unpacking
from foretype_corpora.formats.reading import import_reader, read_members

# Documents that are zip archives, for a pipe or a name that does not say so.
_DOCUMENTS = {"word/document.xml": "docx", "META-INF/container.xml": "epub"}
_OPENDOCUMENT = b"application/vnd.oasis.opendocument."


def read(item: Item) -> Iterator[Text]:
    with unpacking(), open_zip(item) as archive:
        if reader := _document_reader(archive):
            yield from import_reader(reader).read(item)
            return
        members = [member for member in archive.infolist() if not member.is_dir()]
        yield from read_members(item, [(m.filename, partial(archive.open, m)) for m in members])


def _document_reader(archive: ZipFile) -> str | None:
    names = set(archive.namelist())
    if "mimetype" in names and (kind := archive.read("mimetype")).startswith(_OPENDOCUMENT):
        if not kind.removeprefix(_OPENDOCUMENT).startswith((b"text", b"presentation")):
            raise unreadable("OpenDocument spreadsheet or drawing")
        return "opendocument"
    if names & {"xl/workbook.xml", "ppt/presentation.xml"}:
        raise unreadable("Excel or PowerPoint")
    return next((reader for name, reader in _DOCUMENTS.items() if name in names), None)


def open_zip(item: Item) -> ZipFile:
    archive = ZipFile(item.stream)
    # zipfile never returns more than a member declares, so the sum is a true bound.
    item.allowance.spend(sum(member.file_size for member in archive.infolist()))
    return archive
