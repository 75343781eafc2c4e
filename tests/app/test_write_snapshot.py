from foretype_tui.app import ForetypeApp


def test_write_at_80_by_24(snap_compare, tiny_model, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    app = ForetypeApp(tiny_model)
    app.live.plain = True
    keys = "Thank you for the zebra. I would like "
    assert snap_compare(app, press=list(keys), terminal_size=(80, 24))
