"""Write the reference's pages of commands and settings: python scripts/command_reference.py"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from pydantic import BaseModel
from typer.main import get_command

from pipeline.cli import app
from pipeline.cli.help_groups import TASKS
from pipeline.settings import Settings

FOLDER = Path(__file__).parent.parent / "docs" / "reference"
_GENERATED = "<!-- Written by scripts/command_reference.py, from the code. -->"
_COMMANDS = """# Commands

Options follow the command. A flag beats the environment, which beats the [settings](settings.md).
Only `init` ever prompts, and only `ingest` and `run` create the database. With `--json`
[the result](json.md) stands alone on standard output. `analyse` is also spelled `analyze`.

An `ID` is our id of a match or the site's own number. A negative one must come before any option.

| Exit code | Meaning |
|---|---|
| 0 | Done, even if files were rejected or the budget ran out |
| 1 | It could not be done; the message names the cause |
| 2 | Wrong usage |
| 3 | `--strict`: a file is rejected, a folder is unreadable or emptied, or `status` is not well |
| 4 | `--fail-on-alarm` applies, or `check` does not agree |
| 130 | Stopped by Ctrl-C or SIGTERM |
"""
_SETTINGS = """# Settings

They are read from `--config FILE`, or else from `pipeline.toml` in the working folder. Every key is
optional, and `site.name` stands for `name` under `[site]`. A relative path is taken from the file's
folder, but a path left at its default from the working folder.

| Key | Default | Meaning |
|---|---|---|"""
_LISTS = """
## Groups and acknowledgements

```toml
[audit]
group = ["HouseBot", { name = "ann", from = 2026-01-01, until = 2026-06-30 }]

[[audit.acknowledged]]
review = "replays"
until = 2026-05-10
reason = "The spring duplicate event gave every table the same dice."
```

| Key | Meaning |
|---|---|
| `from`, `until` of a member | Days, both included. With either, undated matches are outside |
| `review` | The name that `audit` prints, such as `rolls` or `replay-3fa1c07b22`. It covers the \
alarms folded under it. A late match can renumber `player-17`, so prefer `ann` or `player:ann`. \
`replays`, which needs `until`, covers all dated replays |
| `until` | The answer lapses once the finding takes in a later match |
| `reason` | The report prints it. No `problem` or impossible luck value can be acknowledged |
"""


def _commands() -> Iterator[str]:
    """An option is explained under the first command that has it."""
    yield _COMMANDS
    group: Any = get_command(app)
    first: dict[tuple[str, str], str] = {}
    for name in (name for names in TASKS.values() for name in names):
        command = group.commands[name]
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        usage = " ".join(["pipeline", name, *(each.metavar for each in arguments)])
        yield f"## {name}\n\n`{usage}`. {' '.join(command.help.split())}\n"
        own, shared = [], defaultdict(list)
        for option in (each for each in command.params if each not in arguments):
            flags, meaning = option.get_help_record(typer.Context(command))
            if (home := first.setdefault((flags, meaning), name)) == name:
                own.append(f"- `{flags}`: {' '.join(meaning.split())}")
            else:
                shared[home].append(f"`{option.opts[0]}`")
        yield from own
        yield from (f"- As for [{home}](#{home}): {', '.join(shared[home])}" for home in shared)
        yield ""


def _settings(section: BaseModel, prefix: str = "") -> Iterator[str]:
    defaults = section.model_dump(mode="json")
    for key, field in type(section).model_fields.items():
        if isinstance(value := getattr(section, key), BaseModel):
            yield from _settings(value, f"{key}.")
        else:
            assert field.description, f"{prefix}{key} needs a description"
            default = "" if value in (None, [], {}) else f"`{json.dumps(defaults[key])}`"
            yield f"| `{prefix}{key}` | {default} | {field.description} |"


def pages() -> dict[Path, str]:
    """The text of each generated page."""
    return {
        FOLDER / "commands.md": "\n".join([_GENERATED, *_commands()]),
        FOLDER / "settings.md": "\n".join([_GENERATED, _SETTINGS, *_settings(Settings()), _LISTS]),
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
