"""The crontab's lines, which need nothing from the environment."""

import shlex
import shutil
import sys
from pathlib import Path

from pipeline.errors import SettingsError
from pipeline.privacy import PUBLIC_FILES
from pipeline.report.folder import INDEX
from pipeline.settings import Settings


def our_command() -> list[str]:
    """What starts this installation. -P keeps Python out of a clone in cron's working folder."""
    script = Path(sys.executable).with_name("pipeline")
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "pipeline"]


def _line(time: str, *commands: list[object]) -> str:
    r"""Cron ends a command at a bare %. Escaped outside of quotes, it reads alike in a shell.

    >>> print(_line("0 3", ["ls", "100% fair"]))
    0 3 * * *  ls 100\%' fair'
    """

    def quoted(word: object) -> str:
        if not str(word).isprintable():
            raise SettingsError(f"cron cannot be given {word}: it holds a control character")
        return r"\%".join(part and shlex.quote(part) for part in str(word).split("%"))

    return f"{time} * * *  " + " && ".join(" ".join(map(quoted, each)) for each in commands)


def _only_ours() -> list[str]:
    """Rsync's rules to delete only the kinds of file that come and go in a report's folder.

    The server's folder is not seen from here, and may hold the rest of the site.
    """
    patterns = [each for each in PUBLIC_FILES if "*" in each]
    folders = [f"{each.partition('/')[0]}/" for each in patterns if "/" in each]
    return [*(f"-fR_/{each}" for each in (*patterns, *folders)), "-fP_*"]


def crontab_lines(config: Path, settings: Settings, backup: Path, copy_to: str | None) -> list[str]:
    """The run, the copy to a web server if there is one, and the backup."""
    ours, options = our_command(), ["--config", config, "--quiet"]
    budget = [] if settings.analysis.budget else ["--budget", "2h"]
    lines = [_line("15 3", [*ours, "run", *budget, *options])]
    if copy_to:
        # It holds the lock that a report takes, and an empty folder must not empty the server's.
        out = settings.report.out
        locked: list[object] = [shutil.which("flock") or "flock", out]
        copy = [shutil.which("rsync") or "rsync", "-rlt", "--delete-after", "--delay-updates"]
        places = ["--", f"{out}/", copy_to]
        lines.append(
            _line("15 6", ["test", "-f", out / INDEX], [*locked, *copy, *_only_ours(), *places])
        )
    return [*lines, _line("45 6", [*ours, "backup", backup, *options])]
