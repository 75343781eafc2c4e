"""The language server. Messages are answered in order, one at a time; slow work is in threads."""

import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcMethodNotFound
from pygls.lsp.server import LanguageServer

import foretype
from foretype_tui.live import LiveModel
from foretype_tui.lsp.buffer import ADD, FORGET, Buffer, prose_document
from foretype_tui.lsp.protocol import Protocol

_OPENING = 3.0  # seconds for which requests may wait for a model that is already built
_SMALL_BUILD = 0.3  # seconds


class Server(LanguageServer):
    """`load` is called when the first prose is opened. `surprise` turns the inlay hints on."""

    protocol: Protocol

    def __init__(self, load: Callable[[], LiveModel], surprise: bool = False) -> None:
        super().__init__("foretype", foretype.__version__, protocol_cls=Protocol)
        self._load = load
        self._live: LiveModel | None = None
        self._settled = threading.Event()  # the model has come or failed, or will take long
        self._deadline = 0.0
        self._buffers: dict[str, Buffer] = {}
        self._said: set[str] = set()
        self._editor = ""  # its own name for itself
        handlers: list[tuple[str, Callable[[Any], Any], object]] = [
            (types.INITIALIZE, self._initialize, None),
            (types.TEXT_DOCUMENT_DID_OPEN, self._open, None),
            (types.TEXT_DOCUMENT_DID_CHANGE, self._change, None),
            (types.TEXT_DOCUMENT_DID_SAVE, self._save, types.SaveOptions(include_text=False)),
            (types.TEXT_DOCUMENT_DID_CLOSE, self._close, None),
            (types.TEXT_DOCUMENT_COMPLETION, self._complete, types.CompletionOptions([" "])),
            (types.TEXT_DOCUMENT_INLINE_COMPLETION, self._ghost, types.InlineCompletionOptions()),
            (types.TEXT_DOCUMENT_HOVER, self._hover, None),
            (types.TEXT_DOCUMENT_CODE_ACTION, self._act, None),
            (types.SHUTDOWN, lambda _: self.close(), None),
        ]
        if surprise:
            handlers.append((types.TEXT_DOCUMENT_INLAY_HINT, self._hint, None))
        for method, handler, options in handlers:
            self.feature(method, options)(partial(handler))  # pygls can't mark a bound method
        for command, action in ((ADD, self._add), (FORGET, self._forget)):
            self.thread()(self.command(command)(partial(action)))

    def serve(self) -> None:
        """Until `exit`, or the end of the input."""
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        if sys.platform != "win32":  # Emacs hangs up on leaving, with its last save still unread
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
        try:
            self.protocol.serve(self._unread)
        finally:
            self.close()

    def close(self) -> None:
        if self._live:
            self._live.close()

    def report_server_error(self, error: Exception, source: object) -> None:
        if not isinstance(error, JsonRpcMethodNotFound):
            self._say(str(error))

    def _say(self, message: str) -> None:
        """Each thing once, as it interrupts the writer."""
        if message not in self._said:
            self._said.add(message)
            self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def _unread(self, message: dict[str, Any]) -> None:
        """Reports a lost message. After a lost change, an offer could replace the wrong letters."""
        match message:
            case {
                "method": "textDocument/didChange",
                "params": {"textDocument": {"uri": str(uri)}},
            }:
                if buffer := self._buffers.get(uri):
                    buffer.is_current = False
                    self._say(f"Foretype could not read a change to {uri}. Open the file again.")
            case _:
                self._say(
                    f"Foretype could not read the editor's {message.get('method', 'message')}."
                )

    def _initialize(self, params: types.InitializeParams) -> None:
        self._editor = params.client_info.name if params.client_info else ""

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        uri, encoding = params.text_document.uri, self.workspace.position_encoding or "utf-16"
        self._buffers.pop(uri, None)
        if document := prose_document(params.text_document):
            if not self._live:
                self._live, self._deadline = self._load(), time.monotonic() + _OPENING
                self._live.warn = self._say
                threading.Thread(target=self._adopt, args=[self._live], daemon=True).start()
            self._buffers[uri] = Buffer(uri, document, encoding, self._live)

    def _adopt(self, live: LiveModel) -> None:
        assert live.loading is not None
        live.loading.underway.wait()
        if wait([live.loading.result], _SMALL_BUILD).not_done:
            self._settled.set()
            self._say("Foretype is building its model, and will suggest when it is done.")
        try:
            live.adopt(live.loading)
        except Exception as error:  # noqa: BLE001 - no one else would see it
            self._say(str(error))
        self._settled.set()
        live.add_network()

    def _ready(self, text: types.TextDocumentIdentifier) -> Buffer | None:
        """The buffer, if it is prose and the model has come."""
        if not (self._live and (buffer := self._buffers.get(text.uri)) and buffer.is_current):
            return None
        self._settled.wait(self._deadline - time.monotonic())
        if not self._live.predictor:
            return None
        self._live.report_problems()
        if buffer.scorer is not (scorer := self._live.scorer):
            buffer.document.use(scorer, self._live.settings.confidence)
            buffer.scorer = scorer
        return buffer

    def _change(self, params: types.DidChangeTextDocumentParams) -> None:
        if buffer := self._buffers.get(params.text_document.uri):
            for change in params.content_changes:
                buffer.change(change)

    def _save(self, params: types.DidSaveTextDocumentParams) -> None:
        buffer = self._buffers.get(params.text_document.uri)
        if self._live and buffer and buffer.is_current:
            self._ready(params.text_document)  # the model knows best where a sentence ends
            self._live.learn(buffer.edits.take_unlearned(adds_line_end=self._editor == "Eglot"))

    def _close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._buffers.pop(params.text_document.uri, None)

    def _complete(self, params: types.CompletionParams) -> types.CompletionList:
        buffer = self._ready(params.text_document)
        items = buffer.completions(buffer.offset(params.position)) if buffer else []
        if self._editor == "helix":  # its menu shows nothing but labels
            for item in items:
                item.label += f"  {item.detail}"
        return types.CompletionList(is_incomplete=True, items=items)  # each letter changes it

    def _ghost(self, params: types.InlineCompletionParams) -> types.InlineCompletionList:
        buffer = self._ready(params.text_document)
        items = buffer.ghost_text(buffer.offset(params.position)) if buffer else []
        return types.InlineCompletionList(items)

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        buffer = self._ready(params.text_document)
        return buffer.hover(buffer.offset(params.position)) if buffer else None

    def _hint(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        buffer, part = self._ready(params.text_document), params.range
        return buffer.surprises(*map(buffer.offset, (part.start, part.end))) if buffer else []

    def _act(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        buffer = self._ready(params.text_document)
        return buffer.actions(buffer.offset(params.range.start)) if buffer else []

    def _add(self, word: str) -> None:
        if self._live:
            self._live.add_word(word)

    def _forget(self, word: str) -> None:
        if self._live:
            self._live.forget(word)
        for buffer in list(self._buffers.values()):
            buffer.shown.clear()
