"""`--help` lists the commands by task."""

from typing import Any

from typer.core import TyperGroup

TASKS = {
    "The nightly job": ("run", "init", "status", "backup"),
    "Answer a complaint": ("audit", "player", "match", "matches", "verify", "check", "stats"),
    "After an alarm": ("incident", "export"),
    "Disputed positions": ("prop", "settle"),
    "One stage at a time": ("ingest", "analyse", "report"),
    "The archive": ("remove", "forget", "query", "simulate"),
}


class ByTask(TyperGroup):
    """Typer's own panels need Rich's help, which is slow to load and reads brackets as markup."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for task, names in TASKS.items():
            rows = [(f"{name:<8}", self.commands[name].get_short_help_str(200)) for name in names]
            with formatter.section(task):
                formatter.write_dl(rows)
