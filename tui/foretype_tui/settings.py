"""The settings file, which the app, the language server and the commands share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from foretype.errors import Error
from foretype.paths import settings_file
from foretype.support.files import write_atomically

MOST_SUGGESTIONS = 9  # each has a digit


@dataclass(frozen=True)
class Settings:
    theme: str = "textual-dark"
    model: str = "everyday"
    keys: dict[str, str] = field(default_factory=dict)  # binding id → keys, comma-separated
    neural: bool = False
    network: str = ""  # a name on the hub or a folder, in place of the default
    quiet: bool = False
    learning_tip: bool = True
    language: str = ""  # of `everyday`: a code, or several with commas between them
    confidence: float | None = None  # that grey text needs; None is the engine's own
    manners: bool = True
    suggestions: int = 5
    list: str = "panel"
    steady: bool = False
    speak: bool = False
    abbreviations: dict[str, str] = field(default_factory=dict)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


# What a value must be, by the setting's name or else by the type of its default.
_RULES: dict[object, tuple[Callable[[Any], bool], str]] = {
    "confidence": (lambda v: type(v) in (int, float) and 0 <= v <= 1, "a number from 0 to 1"),
    "suggestions": (
        lambda v: type(v) is int and 1 <= v <= MOST_SUGGESTIONS,
        f"a whole number from 1 to {MOST_SUGGESTIONS}",
    ),
    "list": (lambda v: v in ("panel", "cursor"), '"panel" or "cursor"'),
    bool: (lambda v: type(v) is bool, "true or false, without quotes"),
    str: (_is_text, "some text in quotes"),
    dict: (lambda v: isinstance(v, dict), 'a table: its [name], then lines like "a" = "b"'),
}


def load_settings() -> Settings:
    text = _read()
    return _parse(text) if text else Settings()


def with_language(
    specs: Sequence[str], options: Mapping[str, Any], settings: Settings | None = None
) -> dict[str, Any]:
    """The options for loading these models. The `language` setting is that of `everyday` alone."""
    if "language" in options or all(spec.partition(":")[0] != "everyday" for spec in specs):
        return dict(options)
    language = (settings or load_settings()).language
    return {**options, "language": language} if language else dict(options)


def save_setting(name: str, value: str | float) -> None:
    """Change one line, so that the user's comments and layout stay."""
    import tomlkit  # slower to import than tomllib, which is all that a start needs

    _parse(text := _read())
    document = tomlkit.parse(text)
    document[name] = value
    try:
        settings_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(settings_file(), [document.as_string().encode()])
    except OSError as error:
        raise _problem(f"{error.strerror}. The change holds for this run only.") from error


def _read() -> str:
    try:
        return settings_file().read_bytes().decode("utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise _problem(f"{error.strerror}. Make it a readable file, or delete it.") from error
    except UnicodeError as error:
        raise _problem("not UTF-8. Save it as UTF-8.") from error


def _parse(text: str) -> Settings:
    import tomllib

    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _problem(f"{error}. Mend that line, or delete the file.") from error
    if isinstance(codes := table.get("language"), list):
        table["language"] = ",".join(map(str, codes))
    defaults = vars(Settings())
    for name, value in table.items():
        if name not in defaults:
            raise _problem(f"unknown setting {name!r}. There are {', '.join(defaults)}.")
        allows, wanted = _RULES.get(name) or _RULES[type(defaults[name])]
        if not allows(value):
            raise _problem(f"{name!r} must be {wanted}.")
        if isinstance(value, dict):
            table[name] = _flatten(value)
            if wrong := [key for key, text in table[name].items() if not _is_text(text)]:
                raise _problem(f"{wrong[0]!r} under [{name}] must be some text in quotes.")
    return Settings(**table)


def _flatten(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted `write.save` as a table inside a table."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        inner = isinstance(value, dict)
        flat |= _flatten(value, f"{prefix}{name}.") if inner else {prefix + name: value}
    return flat


def _problem(message: str) -> Error:
    return Error(f"{settings_file()}: {message}")
