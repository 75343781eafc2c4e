"""Reads text aloud through the system's own voice."""

import asyncio
import re
import shutil
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress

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
    if not (programs := list(filter(shutil.which, _VOICES))):
        raise Error("There is no voice to speak with. Install espeak-ng or speech-dispatcher.")
    for program in programs:  # spd-say is often installed where its server can't run
        arguments, language_option = _VOICES[program]
        if language and language_option:
            arguments = [*arguments, language_option, language]
        with suppress(OSError):
            voice = await asyncio.create_subprocess_exec(
                program, *arguments, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL
            )
            try:
                await voice.communicate(_ORDERS.sub(" ", text).encode() + b"\n")
            finally:
                if voice.returncode is None:
                    voice.kill()
                    await voice.wait()
            if voice.returncode == 0:
                return
    raise Error(f"{programs[-1]} could not speak. Try it in a shell, or install espeak-ng.")
