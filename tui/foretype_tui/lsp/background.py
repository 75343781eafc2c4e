"""The app's model and memory, made ready in a thread while the server goes on answering."""

import threading
import time
from concurrent.futures import wait

import foretype
from foretype_tui.live import LiveModel, Loading

_OPENING = 3.0  # seconds for which a request may wait for a model that is already built
_SMALL_BUILD = 0.3  # seconds


class BackgroundModel:
    def __init__(self, live: LiveModel, loading: Loading) -> None:
        self._live, self._loading = live, loading
        self._deadline = time.monotonic() + _OPENING
        self._settled = threading.Event()  # it is ready, or never will be
        threading.Thread(target=self._adopt, daemon=True).start()

    def _adopt(self) -> None:
        try:
            self._loading.underway.wait()
            if wait([self._loading.result], _SMALL_BUILD).not_done:
                self._deadline = 0
                self._live.warn("Foretype is building its model, and will suggest when it is done.")
            self._live.adopt(self._loading)
        except Exception as error:  # noqa: BLE001 - no one else would see it
            self._live.warn(str(error))
        self._settled.set()
        self._live.add_network()

    def scorer(self) -> "foretype.Model | foretype.Predictor | None":
        while not self._settled.is_set():
            if time.monotonic() > self._deadline:
                return None
            self._settled.wait(0.01)
        if self._live.predictor is None:
            return None
        self._live.report_problems()
        return self._live.scorer

    def learn(self, text: str) -> None:
        self.scorer()
        self._live.learn(text)

    def forget(self, word: str) -> None:
        self._live.forget(word)

    def close(self) -> None:
        self._settled.set()
        self._live.close()
