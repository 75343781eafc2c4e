import pytest

import foretype
from app.playing import idle
from foretype_tui.app import ForetypeApp
from foretype_tui.live import DEMO, LiveModel

KEYS = {
    "generate": ("generate", "down"),
    "orders": ("generate", "2 right"),
    "step": ("generate", "3 right right enter"),
    "explain": ("explain", "right enter"),
    "compare": ("compare", "s enter"),
}


@pytest.fixture
def app(tiny_corpus, tmp_path, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)
    text = tiny_corpus.read_text()
    (tmp_path / "tiny.txt").write_text(text + text.replace("you", "it") + text.replace("I", "We"))
    app = ForetypeApp(live=LiveModel(storage=DEMO))
    app.SEED = 0
    app.use_model(foretype.load("tiny.txt"), ["tiny.txt"])
    app.live.plain, app.animation_level = True, "none"
    return app


async def visit(pilot, mode, keys):
    await pilot.app.switch_mode(mode)
    for key in keys.split():
        await idle(pilot.app)
        await pilot.press(key)
    await idle(pilot.app)
    await pilot.pause()


@pytest.mark.parametrize("name", KEYS)
def test_at_80_by_24(snap_compare, app, name):
    assert snap_compare(app, terminal_size=(80, 24), run_before=lambda p: visit(p, *KEYS[name]))


@pytest.mark.parametrize("size", [(30, 12), (50, 16), (250, 70)])
async def test_every_view_draws_at_odd_sizes(app, size):
    async with app.run_test(size=size) as pilot:
        for mode, keys in KEYS.values():
            await visit(pilot, mode, keys)
            panes = [pane for pane in app.screen.query("Pane") if pane.region.area]
            assert panes
            assert all(pane.region.right <= max(size[0], 60) for pane in panes)
