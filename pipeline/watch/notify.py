"""Send messages to `notify.urls` through Apprise, and keep those that did not get through.

The addresses hold secrets, so each is known only by its number in the list.
"""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import Enum, auto
from importlib.util import find_spec
from typing import NamedTuple

from pydantic import Field

from pipeline.formats import one_line
from pipeline.settings import Settings
from pipeline.store.connection import reading
from pipeline.store.erased import ErasedNames
from pipeline.watch.kept import Kept

_MOST_CHARACTERS = 1700  # Discord refuses more than 2,000, with the title.
_MOST_KEPT = 10
_SECONDS_TO_SEND = 60
# Apprise itself makes mentions of @name, <@id> and <!channel>, also with &lt; and &gt;.
_NO_MENTIONS = str.maketrans("@<>&", "＠＜＞＆")


class Message(NamedTuple):
    title: str
    body: str


class Outbox(Kept):
    suffix = ".outbox"

    messages: dict[str, list[Message]] = Field(default_factory=dict)
    """By a few digits of the address's hash, oldest first."""


class Cause(Enum):
    NO_APPRISE = auto()
    NOT_AN_ADDRESS = auto()
    NOT_DELIVERED = auto()


class Unsent(NamedTuple):
    number: int
    """Of the address, from 1."""
    cause: Cause


def message(settings: Settings, lines: Iterable[str], now: datetime) -> Message:
    """It is dated, since it may be sent on a later night."""
    title = f"Dice audit of {(settings.site.name or 'your site')[:100]}, {now:%Y-%m-%d %H:%M}"
    body = "\n".join(map(one_line, lines)).replace("](", "] (")  # Or a name could be a link.
    if len(body) > _MOST_CHARACTERS:
        body = f"{body[:_MOST_CHARACTERS]}…\n`pipeline status --all` has the rest."
    return Message(one_line(title).translate(_NO_MENTIONS), body.translate(_NO_MENTIONS))


def notify(settings: Settings, lines: Sequence[str]) -> list[Unsent]:
    """Send what is left from earlier nights, then these lines if there are any."""
    new = [message(settings, lines, datetime.now())] if lines else []
    kept, left, unsent = Outbox.load(settings), Outbox(), []
    for number, secret in enumerate(settings.notify.urls, 1):
        url = secret.get_secret_value()
        key = hashlib.sha256(url.encode()).hexdigest()[:4]
        waiting = [*kept.messages.get(key, ()), *new][-_MOST_KEPT:]
        while waiting and (cause := send(url, waiting[0])) is None:
            del waiting[0]
        if waiting and cause:
            left.messages[key] = waiting
            unsent.append(Unsent(number, cause))
    left.save(settings)
    return unsent


def send(url: str, sent: Message) -> Cause | None:
    """None if it went."""
    if find_spec("apprise") is None:
        return Cause.NO_APPRISE
    from apprise import Apprise, NotifyFormat  # An optional extra.

    services = Apprise()
    if not services.add([url]):
        return Cause.NOT_AN_ADDRESS
    result = services.notify(
        sent.body, sent.title, body_format=NotifyFormat.TEXT, timeout=_SECONDS_TO_SEND
    )
    return None if result else Cause.NOT_DELIVERED


def scrub_outbox(settings: Settings) -> None:
    """Take erased names out of the messages that still wait."""
    outbox = Outbox.load(settings)
    if outbox.messages:
        with reading(settings) as connection:
            erased = ErasedNames.load(connection)
        for messages in outbox.messages.values():
            messages[:] = [each._replace(body=erased.scrub(each.body)) for each in messages]
        outbox.save(settings)
