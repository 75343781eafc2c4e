"""Helpers for the screens whose work runs in the background."""

import asyncio

from textual.events import Key

from foretype_tui.demo.tour import pressed, typed


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


async def idle(app):
    await asyncio.sleep(0.02)
    await until(lambda: all(worker.is_finished for worker in app.workers))


async def burst(user, keys="", text=""):
    """Presses the named keys and then types the text, without waiting for what they start."""
    for stroke in [*map(pressed, keys.split()), *typed(text)]:
        user.app.post_message(Key(stroke.key, stroke.character))
    await user.settle()


async def press(user, keys="", text=""):
    await burst(user, keys, text)
    await idle(user.app)
    await user.settle()


async def show(user, mode):
    user.app.animation_level = "none"
    await user.app.switch_mode(mode)
    await press(user)
    return user.app.screen


def toasts(app, monkeypatch):
    said = []
    monkeypatch.setattr(app, "say", lambda message, severity="": said.append(str(message)))
    return said


async def run_command(user, title):
    command = next(each for each in user.write.commands() if each.title == title)
    user.app.call_later(command.callback)
    await user.settle()
