"""The `foretype` command: runs what was asked for, and turns any failure into a short message."""

import gc
import os
import sys
from collections.abc import Sequence

_FAILED, _MISUSED = 1, 2
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def main() -> int:
    # A quick command spends a tenth of its time looking for garbage among freshly imported
    # modules, on the way in and again on the way out.
    gc.set_threshold(100_000)
    # Our matrices are small. NumPy's extra threads would only spin, and slow its import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = run(sys.argv[1:])
    gc.freeze()
    return status


def run(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    try:
        return _run(list(arguments))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED


def _run(arguments: list[str]) -> int:
    # Imported here, so that Ctrl+C is quiet from the first moment.
    import click

    from foretype.errors import Error, OptionError
    from foretype_tui.cli import commands, output

    output.prepare_streams()
    name, status = "foretype", _FAILED
    try:
        name, command, arguments = commands.choose(arguments)
        try:
            with command.make_context(name, arguments) as context:
                done = int(command.invoke(context) or 0)
                return done or (_FAILED if output.UNREAD in context.meta else 0)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.Abort:
        output.note("")  # ends the line of the question
        return _INTERRUPTED
    except click.UsageError as error:
        message, status = f"{error.format_message()}\nSee `{name} --help`.", _MISUSED
    except Error as error:
        message, status = str(error), _MISUSED if isinstance(error, OptionError) else _FAILED
    except BrokenPipeError:
        raise
    except OSError as error:
        _discard_output()
        place = error.filename or "Input or output failed"
        message = f"{place}: {error.strerror or error}. Check the path and the free space."
    except MemoryError:
        message = "Memory ran out. Use less text, or a lower --order."
    except Exception as error:
        if os.environ.get("FORETYPE_DEBUG"):
            raise
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        message = f"This is a fault in Foretype: {cause}\nSet FORETYPE_DEBUG=1 to see where."
    output.note(f"Error: {message}")
    return status


def _discard_output() -> None:
    """Python would otherwise try the failed write again on its way out, and complain."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
