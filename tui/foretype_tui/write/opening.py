"""Makes the `Document` of a file."""

from foretype.personal.document.commit import CommitMessage
from foretype.personal.document.document import Document
from foretype.personal.document.prose import Prose, kind_of
from foretype_tui import git_files
from foretype_tui.file import TextFile
from foretype_tui.live import LiveModel


def document_for(file: TextFile | None, live: LiveModel) -> tuple[Document, CommitMessage | None]:
    """A file that is not prose, such as code or a password's, opens with learning paused."""
    kind, comment = kind_of(file.path, text=file.text) if file else "text", "#"
    if file and git_files.is_patch(file.path):
        prose = Prose(None)
    elif file and git_files.is_awaited(file.path):
        prose = Prose(kind or "commit", comment := git_files.comment(file.text))
    else:
        prose, live.paused = Prose(kind or "text"), live.paused or kind is None
    document = Document(file.text if file else "", kind=prose)
    document.tokenizer_name = live.first_options.get("tokenizer", "words")
    return document, CommitMessage(document, comment) if kind == "commit" else None
