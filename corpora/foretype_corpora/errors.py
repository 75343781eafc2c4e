"""What can go wrong with a source."""


class CorpusError(Exception):
    """A source can't be read. The message names the cause and the fix."""


class NotTextError(CorpusError):
    """A binary file, which a folder or an archive passes over."""


class TooLargeError(CorpusError):
    """A source is past a limit. This also stops the folder or archive around it."""


class AuthorError(CorpusError):
    """No message is by the author that was named, or there are several and none was named."""
