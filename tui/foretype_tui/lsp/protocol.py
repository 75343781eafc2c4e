"""pygls's protocol, made to answer every bad message and to keep no copy of the documents."""

import json
import logging
import os
import re
import sys
import threading
from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls import exceptions, io_
from pygls.protocol import LanguageServerProtocol

_LENGTH = re.compile(rb"content-length: *(\d{1,9})\s*$", re.IGNORECASE)


class _Input:
    """Finds the next header again after stray bytes, or after a length that was too short."""

    def readline(self) -> bytes:
        line = sys.stdin.buffer.readline()
        length = _LENGTH.search(line)
        return b"Content-Length: %s\r\n" % length[1] if length else line

    def read(self, n: int) -> bytes:
        return sys.stdin.buffer.read(n)


class Protocol(LanguageServerProtocol):
    # pygls's own copy of a text is rebuilt line by line at each change.
    lsp_text_document__did_open = None  # type: ignore[assignment]
    lsp_text_document__did_change = None  # type: ignore[assignment]
    lsp_text_document__did_close = None  # type: ignore[assignment]

    def serve(self, on_unread: Callable[[dict[str, Any]], None]) -> None:
        """Answers until `exit` or the input's end. `on_unread` is told of what gets no answer."""
        self._on_unread, self._has_begun, self._has_ended = on_unread, False, False
        # Whatever else prints, in Python or below it, goes to standard error.
        self._output = io_.StdoutWriter(os.fdopen(os.dup(1), "wb"))
        os.dup2(2, 1)
        self.set_writer(self._output)
        # pygls would log whole messages, and so the user's text, to a file of the editor's.
        logging.getLogger("pygls").setLevel(logging.CRITICAL)
        io_.run(threading.Event(), _Input(), self, None, self._not_json)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Each JSON object less its nulls: editors send them for what the protocol leaves out."""
        return {name: value for name, value in data.items() if value is not None}

    def handle_message(self, message: Any) -> None:
        fields = message if isinstance(message, dict) else {}
        method, number = fields.get("method"), fields.get("id")
        try:
            if fields.get("jsonrpc") != self.VERSION or not isinstance(method, str):
                raise exceptions.JsonRpcInvalidRequest  # this server asks nothing, so no replies
            if self._has_ended and method != types.EXIT:
                raise exceptions.JsonRpcInvalidRequest("The server has been shut down.")
            if not self._has_begun and method not in (types.INITIALIZE, types.EXIT):
                raise exceptions.JsonRpcServerNotInitialized
            structured = super().structure_message({"params": None} | fields)
        except exceptions.JsonRpcException as error:
            if number is not None or not isinstance(method, str):
                self._refuse(number if isinstance(number, int | str) else None, error)
            elif self._has_begun and not self._has_ended:
                self._on_unread(fields)
        else:
            self._has_begun, self._has_ended = True, method == types.SHUTDOWN
            super().handle_message(structured)

    def _not_json(self, error: Exception, source: object) -> None:
        self._refuse(None, exceptions.JsonRpcParseError())
        self._on_unread({})

    def _refuse(self, number: int | str | None, error: exceptions.JsonRpcException) -> None:
        problem = {"code": error.code, "message": error.message}
        body = json.dumps({"jsonrpc": self.VERSION, "id": number, "error": problem}).encode()
        self._output.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
