from foretype_tui.app import ForetypeApp
from foretype_tui.live import LiveModel
from foretype_tui.settings import Settings


def test_write_at_80_by_24(snap_compare, tiny_model, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    app = ForetypeApp(tiny_model, live=LiveModel(Settings(confidence=1)))
    app.live.plain = True
    keys = "Thank you for the zebra. I would like "
    assert snap_compare(app, press=list(keys), terminal_size=(80, 24))


def test_the_quiet_view_with_its_list_at_the_cursor(snap_compare, tiny_model, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    app = ForetypeApp(tiny_model, live=LiveModel(Settings(quiet=True, list="cursor", confidence=0)))
    app.live.plain = True
    assert snap_compare(app, press=list("Thank you. I would "), terminal_size=(80, 24))
