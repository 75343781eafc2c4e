"""What can go wrong with a source."""


class CorpusError(Exception):
    """A source can't be read. The message names the cause and the fix."""


class NotTextError(CorpusError):
    """A kind of file that is not read, which a folder or an archive passes over on purpose."""


class BadRecordError(CorpusError):
    """One record can't be parsed, though those after it can."""


class TooLargeError(CorpusError):
    """A source is past a limit. This also stops the folder or archive around it."""


class AuthorError(CorpusError):
    """No message is by the author that was named, or there are several and none was named."""
