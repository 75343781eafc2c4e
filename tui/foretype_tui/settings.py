"""The settings file: the theme, the default model, the view and remapped keys."""

from dataclasses import dataclass, field, fields
from typing import Any

import foretype
from foretype.errors import Error
from foretype.paths import settings_file


class SettingsError(Error):
    """A settings file that can't be read or changed."""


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


def load_settings() -> Settings:
    text = _read()
    return _parse(text) if text else Settings()


def save_setting(name: str, value: str | bool) -> None:
    """Change one line, so that the user's comments and layout stay."""
    import tomlkit  # slower to import than tomllib, which is all that a start needs

    _parse(text := _read())
    document = tomlkit.parse(text)
    document[name] = value
    try:
        settings_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        foretype.write_atomically(settings_file(), [document.as_string().encode()])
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
    keys = table.pop("keys", {})
    if not isinstance(keys, dict):
        raise _problem('keys must be a table: [keys], then lines like "write.save" = "f9".')
    defaults = {each.name: each.default for each in fields(Settings) if each.name != "keys"}
    if unknown := table.keys() - defaults.keys():
        names = ", ".join(defaults)
        raise _problem(f"unknown setting {min(unknown)!r}. There are {names} and [keys].")
    keys = _flatten(keys)
    if isinstance(codes := table.get("language"), list):
        table["language"] = ",".join(map(str, codes))
    for name, value in [*table.items(), *keys.items()]:
        if name not in keys and isinstance(defaults[name], bool):
            if not isinstance(value, bool):
                raise _problem(f"{name!r} must be true or false, without quotes.")
        elif not isinstance(value, str) or not value.strip():
            raise _problem(f"{name!r} must be some text in quotes.")
    return Settings(**table, keys=keys)


def _flatten(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted `write.save` as a table inside a table."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        inner = isinstance(value, dict)
        flat |= _flatten(value, f"{prefix}{name}.") if inner else {prefix + name: value}
    return flat


def _problem(message: str) -> SettingsError:
    return SettingsError(f"{settings_file()}: {message}")
