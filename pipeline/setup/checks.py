"""Whether the folders, the engine and the ways to reach the admin will work tonight."""

import os
import shutil
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from parsers.rules.met import load_met
from pipeline.engine.process import require_engine, start_engine
from pipeline.errors import EngineError, SettingsError
from pipeline.files import give_to_owner_of
from pipeline.report.folder import INDEX, RESULTS, Folder
from pipeline.settings import Settings
from pipeline.watch.notify import Unsent, message, send
from pipeline.watch.words import TEST_MESSAGE, why_unsent

SENDMAIL = Path("/usr/sbin/sendmail")
"""Cron hands its mail to this program, and without it discards what a job prints."""


class Check(NamedTuple):
    subject: str
    is_good: bool
    text: str


def _is_within(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def prepare_folders(config: Path, settings: Settings, backup: Path, copy_to: str | None) -> None:
    """Make those that we write to. Raises SettingsError if a night would fail, leak or delete."""
    out = settings.report.out
    private = [("the settings", config), ("the database", settings.db), ("the backup", backup)]
    for path in settings.ingest.exports:
        private.append(("the exports", path))
        if not os.access(path, os.R_OK):
            raise SettingsError(f"{path}: the exports are not there, or cannot be read")
    if backup.resolve() == settings.db.resolve() or backup.is_dir():
        raise SettingsError(f"{backup}: the backup needs a file of its own")
    for what, path in private:
        if _is_within(path, out):
            raise SettingsError(
                f"{out} would be published with {what} in it. Give the report a folder of its own"
            )
    if (out / INDEX).exists() and not ((out / RESULTS).exists() or Folder(out).latest()):
        raise SettingsError(
            f"the report would replace {out / INDEX}. Give the report a folder of its own"
        )
    folders = [config.parent, settings.db.parent, out, backup.parent]
    if copy_to and Path(copy_to).is_absolute():
        folders.append(Path(copy_to))
        if _is_within(Path(copy_to), out):
            raise SettingsError(f"{copy_to} is within the report's folder. Copy it elsewhere")
        _refuse_a_used_folder(Path(copy_to), [out, *(path for _, path in private)])
    for folder in folders:
        if not folder.is_dir():
            folder.mkdir(parents=True)
            give_to_owner_of(folder.parent, folder)
        if not os.access(folder, os.W_OK | os.X_OK):
            raise SettingsError(f"{folder}: this user cannot write there")


def _refuse_a_used_folder(target: Path, ours: list[Path]) -> None:
    is_free = not target.exists() or not any(target.iterdir())
    is_a_copy = all((target / name).exists() for name in (INDEX, RESULTS, "reply.md"))
    if not (is_free or is_a_copy) or any(_is_within(path, target) for path in ours):
        raise SettingsError(
            f"the copy could replace or delete files in {target}. Give it a folder of its own"
        )


def check_machine(settings: Settings, copy_to: str | None) -> Iterator[Check]:
    """It sends a test message to each address."""
    for path in settings.ingest.exports:
        is_empty = path.is_dir() and not any(path.iterdir())
        yield Check("Exports", not is_empty, f"{path}{' is empty' * is_empty}")
    yield Check("Report", True, str(settings.report.out))
    yield _engine(settings)
    for program, package in (("crontab", "cron"), *[("rsync", "rsync")] * bool(copy_to)):
        if not shutil.which(program):
            text = f"{package} was not found. Install it with `sudo apt-get install {package}`."
            yield Check(package.capitalize(), False, text)
    yield from _ways_to_the_admin(settings)


def _engine(settings: Settings) -> Check:
    try:
        path = require_engine(settings.analysis.gnubg)
        with start_engine(path, load_met(settings.analysis.met)) as engine:
            return Check("Engine", True, f"{engine.version}, at {path}")
    except EngineError as error:
        return Check(
            "Engine", False, f"{str(error).rstrip('.')}. Without it there is no PR or luck."
        )


def _ways_to_the_admin(settings: Settings) -> Iterator[Check]:
    test = message(settings, [TEST_MESSAGE], datetime.now())
    for number, url in enumerate(settings.notify.urls, 1):
        cause = send(url.get_secret_value(), test)
        text = why_unsent(Unsent(number, cause)) if cause else f"a test went to address {number}"
        yield Check("Messages", cause is None, text)
    if os.access(SENDMAIL, os.X_OK):
        yield Check("Mail", True, "cron can send mail, to MAILTO in the crontab or else this user")
    elif settings.notify.urls:
        yield Check("Mail", True, "cron cannot send mail here, so messages take its place")
    else:
        yield Check(
            "Mail",
            False,
            "cron cannot send mail here, so nobody would hear of an alarm or a failure. Add an "
            "address to notify.urls in the settings, then run `pipeline init` there again.",
        )
