"""pygls's protocol, made to answer every bad message and to keep no copy of the documents."""

import json
import re
from io import BufferedReader
from typing import Any

from lsprotocol import types
from pygls import exceptions
from pygls.protocol import LanguageServerProtocol

_LENGTH = re.compile(rb"content-length: *(\d{1,9})\s*$", re.IGNORECASE)


class Input:
    """Finds the next header again after stray bytes, or after a length that was too short."""

    def __init__(self, stream: BufferedReader) -> None:
        self._stream = stream

    def readline(self) -> bytes:
        line = self._stream.readline()
        length = _LENGTH.search(line)
        return b"Content-Length: %s\r\n" % length[1] if length else line

    def read(self, n: int) -> bytes:
        return self._stream.read(n)


class Protocol(LanguageServerProtocol):
    # pygls's own copy of a text is rebuilt line by line at each change.
    lsp_text_document__did_open = None  # type: ignore[assignment]
    lsp_text_document__did_change = None  # type: ignore[assignment]
    lsp_text_document__did_close = None  # type: ignore[assignment]

    def structure_message(self, data: dict[str, Any]) -> Any:
        """`json.loads` calls this for each object, and only the outermost is a message."""
        return data

    def handle_message(self, message: Any) -> None:
        fields = message if isinstance(message, dict) else {}
        method, number = fields.get("method"), fields.get("id")
        number = number if isinstance(number, int | str) else None
        try:
            if fields.get("jsonrpc") != self.VERSION or not isinstance(method, str):
                raise exceptions.JsonRpcInvalidRequest  # this server asks nothing, so no replies
            if self._shutdown and method != types.EXIT:
                raise exceptions.JsonRpcInvalidRequest("The server has been shut down.")
            if self._workspace is None and method not in (types.INITIALIZE, types.EXIT):
                raise exceptions.JsonRpcServerNotInitialized
            structured = super().structure_message({"params": None} | fields)
        except exceptions.JsonRpcException as error:
            if number is not None or not isinstance(method, str):  # a notification gets no answer
                self._refuse(number, error)
        else:
            super().handle_message(structured)

    def unreadable(self, error: Exception, source: object) -> None:
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError | RecursionError):
            self._refuse(None, exceptions.JsonRpcParseError())
        else:
            self._server.report_server_error(error, exceptions.JsonRpcException)

    def _refuse(self, number: int | str | None, error: exceptions.JsonRpcException) -> None:
        problem = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": self.VERSION, "id": number, "error": problem})
