"""Write a short, commented pipeline.toml with whole paths."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from pipeline.errors import SettingsError
from pipeline.files import give_to_owner_of
from pipeline.render.templates import environment
from pipeline.settings import Settings, explain


@dataclass(frozen=True)
class Choices:
    """What the admin chose. The paths are whole."""

    db: Path
    exports: Sequence[Path]
    out: Path
    name: str | None
    url: str | None
    notify: Sequence[str]


def _toml_string(value: object) -> str:
    r"""
    >>> print(_toml_string('Café "B\\G"'))
    "Café \"B\\G\""
    """
    text = str(value).replace("\\", "\\\\").replace('"', '\\"')
    plain = (c if c.isprintable() else f"\\U{ord(c):08X}" for c in text)
    return f'"{"".join(plain)}"'


def draft_settings(choices: Choices) -> tuple[str, Settings]:
    """The file's text, and what it says. Raises SettingsError."""
    jinja = environment()
    jinja.filters["toml"] = _toml_string
    text = jinja.get_template("terminal/settings.jinja").render(vars(choices)) + "\n"
    try:
        return text, Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError("a name or a path is not valid UTF-8") from error
    except ValidationError as error:
        raise SettingsError(explain(error)) from error


def write_settings(config: Path, text: str) -> None:
    """Never over a file that is there. Only its owner may read it, as it may hold secrets."""
    with open(config, "x", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
        file.write(text)
    give_to_owner_of(config.parent, config)
