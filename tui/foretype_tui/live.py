"""The model in use, with the settings and the memory: what the app and the server stand on."""

from __future__ import annotations

import string
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import foretype
from foretype.errors import Error, require
from foretype.paths import memory_file
from foretype.results import Report
from foretype_tui import git_files
from foretype_tui.jobs import Job
from foretype_tui.settings import Settings, save_setting, with_language

if TYPE_CHECKING:
    from foretype import Document, Model, Predictor
    from foretype.neural.fetching import NeuralSource

    Loading = Job[tuple[Model, Sequence[str], Mapping[str, Any]]]  # the arguments of `use`


class StoragePolicy(NamedTuple):
    """What a run may read and leave on disk."""

    label: str = ""  # for the header
    reads_memory: bool = True
    writes_user_data: bool = True  # the memory, drafts and settings
    caches_models: bool = True
    saves_files: bool = True


NORMAL = StoragePolicy()
PRIVATE = StoragePolicy("private", writes_user_data=False, caches_models=False)
DEMO = StoragePolicy("demo", reads_memory=False, writes_user_data=False, saves_files=False)


class LiveModel:
    """`load`, then `adopt`, then `add_network`. `warn` is given messages, from any thread."""

    def __init__(
        self,
        settings: Settings | None = None,
        storage: StoragePolicy = NORMAL,
        neural: NeuralSource = False,
        warn: Callable[[str], None] = lambda message: None,
    ) -> None:
        self.settings, self.storage, self.neural = settings or Settings(), storage, neural
        self.warn = warn
        self.loading: Loading | None = None
        self.predictor: Predictor | None = None
        self.specs: list[str] = []  # these two say how to load the model again
        self.options: dict[str, Any] = {}
        self.plain = self.paused = False
        self._unlearned: list[str] = []  # saved before there was a model
        self._reported: set[str] = set()
        self._aside: Predictor | None = None
        self._closed = False
        self._turn = threading.RLock()

    @property
    def model(self) -> Model:
        assert self.predictor is not None
        return self.predictor.model

    @property
    def shown_model(self) -> Model:
        return self.model.plain if self.plain else self.model

    @property
    def scorer(self) -> Model | Predictor:
        """Where suggestions and their numbers come from."""
        assert self.predictor is not None
        return self.model.plain if self.plain else self.predictor

    @property
    def refines(self) -> bool:
        """Whether a network ranks the suggestions again."""
        neural = self.predictor and self.predictor.neural
        return bool(neural and not neural.problem and not self.plain)

    @property
    def learning_state(self) -> str:
        broken = self.predictor and self.predictor.problem
        state = "memory off" if broken else "paused" if self.paused else "learning"
        return self.storage.label or state

    def load(self, specs: Sequence[str], options: Mapping[str, Any]) -> Loading:
        """Starts to load these models, or else the settings' one, in place of any earlier load."""
        specs = specs or [self.settings.model]
        options = with_language(specs, options, self.settings)

        def work(report: Report) -> tuple[Model, Sequence[str], Mapping[str, Any]]:
            for spec in specs:
                refuse_standard_input(spec)
            cache = self.storage.caches_models
            return foretype.load_blend(specs, **options, cache=cache, report=report), specs, options

        if self.loading:
            self.loading.cancelled = True
        self.loading = Job(work, "Opening the model")
        return self.loading

    def adopt(self, loading: Loading) -> None:
        """Waits for the model and uses it. Raises what the loading raised."""
        self.use(*loading.result.result())
        for note in loading.notes:
            self.warn(note)

    def use(self, model: Model, specs: Sequence[str], options: Mapping[str, Any]) -> None:
        with self._turn:
            if self._closed:
                return
            if self.predictor:
                self.predictor.close()
            self.predictor = self.new_predictor(model)
            while self._unlearned:
                self.predictor.learn(self._unlearned.pop(0))
            # The index of spellings is built after the first list, and before a key needs it.
            channel = self.predictor.personal.corrections.channel
            threading.Timer(0.1, channel.meant_by, ["a"]).start()
        if _names_method(options) or _names_method(self.options):
            self.plain = _names_method(options)
        self.specs, self.options = list(specs) or [model.name], dict(options)

    def new_predictor(self, model: Model) -> Predictor:
        return foretype.Predictor(
            model,
            memory_file() if self.storage.reads_memory else None,
            private=not self.storage.writes_user_data,
            manners=self.settings.manners,
            abbreviations=self.settings.abbreviations,
        )

    def aside(self) -> Predictor:
        """A second predictor with the same network, for slow reading that no key must wait for."""
        assert self.predictor is not None
        if self._aside is None or self._aside.model is not self.model:
            self._aside = self.new_predictor(self.model)  # kept, since its first use is slow
        self._aside.neural = self.predictor.neural
        return self._aside

    def add_network(self) -> None:
        """Adds the network, if one is wanted. It takes seconds, and never downloads anything."""
        if not (self.neural and (predictor := self.predictor)):
            return
        try:
            if download := foretype.neural_download(self.neural):
                raise Error(download.advice)
            predictor.use_neural(self.neural)
        except Exception as error:  # noqa: BLE001 - whatever it was, typing must go on
            self.warn(f"{error} The counts go on alone.")

    def report_problems(self) -> None:
        """Warns, once each, of a memory that can't be used and a network that has stopped."""
        if (predictor := self.predictor) and predictor.problem:
            self.warn_once(predictor.problem)
        if predictor and predictor.neural and predictor.neural.problem:
            self.warn_once(f"{predictor.neural.problem} The counts go on alone.")

    def warn_once(self, message: str) -> None:
        if message not in self._reported:
            self._reported.add(message)
            self.warn(message)

    def change_setting(self, name: str, value: Any) -> None:
        """Changes it for this run and, where that may be written, in the settings file."""
        self.settings = replace(self.settings, **{name: value})
        try:
            if self.storage.writes_user_data:
                save_setting(name, value)
        except Error as error:
            self.warn(str(error))

    def learn(self, text: str) -> None:
        if text and self.storage.writes_user_data:
            with self._turn:
                (self.predictor.learn if self.predictor else self._unlearned.append)(text)

    def add_word(self, word: str) -> None:
        if self.predictor:
            self.predictor.add_words([word])

    def forget(self, word: str) -> None:
        """Erases a word. It may be slow, so the predictor stays free, and notices for itself."""
        if self.predictor and (self.predictor.problem or not self.storage.writes_user_data):
            self.predictor.forget(word)
        elif self.storage.writes_user_data:
            with closing(foretype.Memory(memory_file())) as memory:
                memory.forget(word)

    def close(self) -> None:
        """If the model never came, a word list tells the memory which words are ordinary."""
        with self._turn:
            if self._unlearned:
                from foretype.text.sources import english_words  # slow to import

                words = " ".join([*dict(english_words()), *string.punctuation])
                tokenizer = self.options.get("tokenizer", "words")
                self.use(foretype.train([words], order=1, tokenizer=tokenizer), (), {})
            if self.predictor and not self._closed:
                self.predictor.close()
            self._closed = True


def offer_staged_words(document: Document) -> None:
    """Offers the names in what is being committed, as soon as git has given them."""

    def ask_git() -> None:
        document.extra_words = git_files.staged_words()

    threading.Thread(target=ask_git, daemon=True).start()


def refuse_standard_input(spec: str) -> None:
    """It is the keyboard: reading it would swallow what the user types."""
    require(spec.partition(":")[0] != "-", "The app can't read standard input. Name a file.")


def _names_method(options: Mapping[str, Any]) -> bool:
    """Whoever asks for a smoothing method wants its own numbers, unmixed with recent text."""
    return options.get("smoothing") not in (None, "mixture")
