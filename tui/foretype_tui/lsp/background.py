"""The app's model and memory, made ready in a thread while the server goes on answering."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing

import foretype
from foretype.paths import memory_file
from foretype_tui.live import LiveModel
from foretype_tui.loading import Loading

_OPENING = 3.0  # seconds for which a request may wait for a model that is already built
_SMALL_BUILD = 0.3  # seconds


class BackgroundModel:
    """`say` is given messages for the user, from any thread."""

    def __init__(self, live: LiveModel, loading: Loading, say: Callable[[str], None]) -> None:
        self._live, self._loading, self._say = live, loading, say
        self._deadline = time.monotonic() + _OPENING
        self._settled = threading.Event()  # it is ready, or never will be
        self._turn = threading.Lock()
        threading.Thread(target=self._adopt, daemon=True).start()

    def _adopt(self) -> None:
        try:
            self._loading.wait_until_underway()
            if wait([self._loading.result], _SMALL_BUILD).not_done:
                self._deadline = 0
                self._say("Foretype is building its model, and will suggest when it is done.")
            model = self._loading.result.result()
            with self._turn:
                if not self._settled.is_set():
                    self._live.use(model, self._loading.specs, self._loading.options)
            for note in self._loading.notes:
                self._say(note)
            self._settled.set()
            self._add_neural()
        except Exception as error:  # noqa: BLE001 - no one else would see it
            self._say(str(error))
        finally:
            self._settled.set()

    def _add_neural(self) -> None:
        if (source := self._live.neural) and self._live.predictor:
            if download := foretype.neural_download(source):
                self._say(download.advice)
            else:
                self._live.predictor.use_neural(source)

    def scorer(self) -> "foretype.Model | foretype.Predictor | None":
        while not self._settled.is_set():
            if time.monotonic() > self._deadline:
                return None
            self._settled.wait(0.01)
        if self._live.predictor is None:
            return None
        if problem := self._live.predictor.problem or self._live.neural_problem:
            self._say(problem)
        return self._live.scorer

    def learn(self, text: str) -> None:
        if text and self._live.storage.writes_user_data:
            self.scorer()
            self._live.learn(text)

    def forget(self, word: str) -> None:
        """It may be slow. The predictor stays free meanwhile, and notices the change itself."""
        if self._live.storage.writes_user_data:
            with closing(foretype.Memory(memory_file())) as memory:
                memory.forget(word)
        elif self._live.predictor:
            self._live.predictor.forget(word)

    def close(self) -> None:
        with self._turn:
            self._settled.set()
            self._live.close()
