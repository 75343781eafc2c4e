"""Reads text aloud through the system's own voice."""

import asyncio
import re
import shutil
from asyncio.subprocess import DEVNULL, PIPE

from foretype.errors import Error

# Each program's arguments for reading its standard input, and its option for a language.
_VOICES = {
    "spd-say": (["--pipe-mode", "--wait"], "--language"),
    "espeak-ng": (["--stdin"], "-v"),
    "say": (["--input-file=-"], None),
}
# What a voice would obey: control characters, [[phonemes or commands]] and spd-say's !-!.
_ORDERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\[\]]|!(?=-!)")
_PAUSE = 0.15  # seconds; a fast typist's suggestions pass unspoken


async def speak(text: str, language: str = "") -> None:
    """Returns once the text is spoken. Cancelling it stops the voice. Raises `Error`."""
    await asyncio.sleep(_PAUSE)
    if (program := next(filter(shutil.which, _VOICES), None)) is None:
        raise Error("There is no voice to speak with. Install espeak-ng or speech-dispatcher.")
    arguments, language_option = _VOICES[program]
    if language and language_option:
        arguments = [*arguments, language_option, language]
    try:
        voice = await asyncio.create_subprocess_exec(
            program, *arguments, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL
        )
    except OSError as error:
        raise Error(f"{program} can't be started: {error.strerror}.") from error
    try:
        await voice.communicate(_ORDERS.sub(" ", text).encode() + b"\n")
    finally:
        if voice.returncode is None:
            voice.kill()
            await voice.wait()
    if voice.returncode:
        raise Error(f"{program} could not speak. Try it in a shell, or install espeak-ng.")
