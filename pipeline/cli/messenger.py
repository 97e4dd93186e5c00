"""Send what needs a person to `notify.urls`, whatever is printed."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.cli.common import cause_of, tell
from pipeline.settings import Settings
from pipeline.watch.notify import notify
from pipeline.watch.words import unsent_warning


@contextmanager
def messenger(settings: Settings, job: str) -> Iterator[list[str]]:
    """Lines to add to, which are sent when the job ends, after its failure if it fails."""
    lines: list[str] = []

    def send() -> None:
        tell(map(unsent_warning, notify(settings, lines)), (), False)

    try:
        yield lines
    except Exception as error:
        lines.insert(0, f"`pipeline {job}` failed: {cause_of(error)}")
        send()
        raise
    send()
