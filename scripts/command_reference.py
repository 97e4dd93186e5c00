"""Write docs/options.md from the commands themselves: python scripts/command_reference.py"""

from pathlib import Path
from typing import Any

import typer
from typer.main import get_command

from pipeline.cli import app

PAGE = Path(__file__).parent.parent / "docs" / "options.md"
_TOP = """# Options

Each command with all its options, as `--help` gives them. `scripts/command_reference.py` writes
this page. [Commands](commands.md) says what they do.
"""


def _row(command: Any, option: Any) -> str:
    usage, meaning = option.get_help_record(typer.Context(command))
    return "| `{}` | {} |".format(usage.replace("|", "\\|"), " ".join(meaning.split()))


def reference() -> str:
    """The page's text."""
    lines = [_TOP]
    group: Any = get_command(app)
    for name, command in group.commands.items():
        if command.hidden:
            continue
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        usage = " ".join(["pipeline", name, *(each.metavar for each in arguments)])
        lines += [f"## {name}", "", f"`{usage}`. {' '.join(command.help.split())}", ""]
        lines += ["| Option | Meaning |", "|---|---|"]
        lines += [_row(command, each) for each in command.params if each not in arguments]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
