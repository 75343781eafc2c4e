"""Makes the `Document` of a file."""

from foretype.document.commit import CommitMessage
from foretype.document.document import Document
from foretype.document.prose import kind_of
from foretype_tui import git_files
from foretype_tui.file import TextFile
from foretype_tui.live import LiveModel


def document_for(file: TextFile | None, live: LiveModel) -> tuple[Document, CommitMessage | None]:
    """A file that is not prose, such as code or a password's, opens with learning paused."""
    text = file.text if file else ""
    kind = kind_of(file.path if file else None, text=text)
    live.paused |= kind is None
    if file and git_files.is_patch(file.path):
        document = Document(text, kind=None)
    elif file and git_files.is_awaited(file.path):
        document = Document(text, kind=kind or "commit", comment=git_files.comment(text))
    else:
        document = Document(text, kind=kind or "text")
    document.tokenizer_name = live.options.get("tokenizer", "words")
    return document, CommitMessage(document) if kind == "commit" else None
