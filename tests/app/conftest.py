import asyncio
import inspect
from contextlib import asynccontextmanager

import pytest
from textual.events import Key, Paste

import foretype
from foretype_tui.app import ForetypeApp
from foretype_tui.file import TextFile
from foretype_tui.live import NORMAL, LiveModel
from foretype_tui.write.screen import WriteScreen

TINY_CORPUS = """\
I would like to thank you.
I would like to thank you.
I would like to see you.
I would like a cup of tea.
I would love to receive your letter.
We live in London, and we like it.
Thank you for the notes.
The cat sat on the mat.
"""


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs `async def` tests."""
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    names = inspect.signature(pyfuncitem.obj).parameters
    asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
    return True


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "tiny.txt"
    path.write_text(TINY_CORPUS)
    return path


@pytest.fixture(scope="session")
def tiny_model(tiny_corpus):
    return foretype.train(tiny_corpus)


class User:
    """Sends keys in one burst, without the pilot's pause after each."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.write = WriteScreen.of(pilot.app)

    @property
    def text(self):
        return self.write.editor.text

    async def type(self, *parts):
        """A part is text, or the name of a key in angle brackets."""
        for part in parts:
            if part.startswith("<") and part.endswith(">"):
                self.app.post_message(Key(part[1:-1], None))
            else:
                for letter in part:
                    self.app.post_message(Key("enter" if letter == "\n" else letter, letter))
        await self.settle()

    async def paste(self, text):
        self.app.post_message(Paste(text))
        await self.settle()

    async def settle(self):
        taken = asyncio.Event()
        self.app.call_later(taken.set)
        while not taken.is_set() and self.app.return_code is None:
            await asyncio.sleep(0.001)
        if self.app.return_code is None:
            await self.pilot.pause()

    def rows(self, widget):
        return widget.render_lines(widget.outer_size.region)

    def sees(self, widget):
        return "\n".join(row.text for row in self.rows(widget))


@pytest.fixture
def writing(tiny_model):
    """`async with writing(path) as user:` runs the app on the tiny model."""

    @asynccontextmanager
    async def run(
        path=None,
        *,
        model=tiny_model,
        size=(80, 24),
        plain=False,
        encoding=None,
        settings=None,
        storage=NORMAL,
        load=(),
        **options,
    ):
        live, file = LiveModel(settings, storage), path and TextFile.open(path, encoding)
        live.specs = list(load)
        app = ForetypeApp(model, live=live, file=file, **options)
        app.live.plain = plain
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            yield User(pilot)

    return run
