"""Makes the `Document` of a file."""

from foretype.personal.document.document import Document
from foretype.personal.document.prose import Prose, kind_of
from foretype_tui import git_files
from foretype_tui.file import TextFile
from foretype_tui.live import LiveModel


def document_for(file: TextFile | None, live: LiveModel) -> Document:
    document = Document(file.text, kind=_kind(file)) if file else Document()
    document.tokenizer_name = live.first_options.get("tokenizer", "words")
    return document


def _kind(file: TextFile) -> Prose:
    kind = kind_of(file.path, text=file.text)
    if git_files.is_patch(file.path):
        return Prose(None)
    if git_files.is_awaited(file.path):
        return Prose(kind or "commit", git_files.comment(file.text))
    return Prose(kind or "text")
