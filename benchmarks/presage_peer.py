"""Presage through its C interface, with its stock English model and a memory of its own."""

import ctypes
import re
from pathlib import Path

_STOCK_SETTINGS = Path("/etc/presage.xml")
_Callback = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)


class Presage:
    """Learning is on, as in the stock settings: it learns from the text as that grows."""

    def __init__(self, folder: Path, suggestions: int = 5) -> None:
        settings = _STOCK_SETTINGS.read_text().replace("${HOME}/.presage", str(folder))
        settings = re.sub(r"<SUGGESTIONS>\d+", f"<SUGGESTIONS>{suggestions}", settings)
        # The protocol keeps a word on offer after it was passed over.
        settings = re.sub(r"<REPEAT_SUGGESTIONS>\w+", "<REPEAT_SUGGESTIONS>yes", settings)
        (folder / "presage.xml").write_text(settings)
        self._library = ctypes.CDLL("libpresage.so.1")
        self._earlier = ""
        self._past, self._future = ctypes.create_string_buffer(1), ctypes.create_string_buffer(1)
        self._callbacks = (
            _Callback(lambda _: ctypes.addressof(self._past)),
            _Callback(lambda _: ctypes.addressof(self._future)),
        )
        self._handle = ctypes.c_void_p()
        past, future = self._callbacks
        path = bytes(folder / "presage.xml")
        status = self._library.presage_new_with_config(
            past, None, future, None, path, ctypes.byref(self._handle)
        )
        if status:
            raise RuntimeError(f"Presage did not start (status {status})")

    def offer(self, text: str) -> list[tuple[int, str]]:
        self._past = ctypes.create_string_buffer((self._earlier + text).encode())
        result = ctypes.POINTER(ctypes.c_char_p)()
        if self._library.presage_predict(self._handle, ctypes.byref(result)):
            return []
        words = []
        while (word := result[len(words)]) is not None:
            words.append(word.decode(errors="replace"))
        self._library.presage_free_string_array(result)
        start = re.search(r"\w*$", text).start()
        return [(start, word) for word in words]

    def learn(self, line: str) -> None:
        self._earlier = (self._earlier + line + "\n")[-500:]
