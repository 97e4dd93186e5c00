"""Take what has been withdrawn out of the front pages that are already written.

A page's JSON says which names and free texts it holds. Only a name that may be published stays.
"""

import html
import json
import re
import shutil
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

from markupsafe import escape

from pipeline.addresses import player_anchor
from pipeline.files import give_to_owner_of
from pipeline.privacy import WITHHELD, Disclosure, public_warning, replace_ids
from pipeline.report.folder import INDEX, REPLIES, RESULTS, STUDY, Folder
from pipeline.report.page_files import linked_matches, unlinked

_Change = Callable[[str], str]
_FROM_A_FILE = re.compile(r"(<bdi\b[^>]*>)([^<]+)")
_ANCHOR = re.compile(r"\bplayer-[0-9a-f]{12}\b")
_REJECTED_FILES = re.compile(
    r"<details><summary>The (?:first \d+ )?rejected files</summary>.*?</details>", re.DOTALL
)
_MATCH_ID = re.compile(r'(?:match_id":"|seed-|[Mm]atch |logged,)([0-9a-f]{12})\b')
_NAMES = {"name", "player"}


def set_named_reports_aside(folder: Folder, aside: Path) -> int:
    """Move the dated reports that are not anonymous out of the folder, and count them."""
    named = [each for each in folder.earlier() if not (each.stamp and each.stamp.anonymised)]
    for page in named:
        aside.mkdir(exist_ok=True)
        for name in (_twin(page.name), page.name):
            with suppress(FileNotFoundError):
                shutil.move(folder.path / name, aside / name)
            give_to_owner_of(aside.parent, aside, aside / name)
    return len(named)


def unlink_front_pages(folder: Folder, gone: Container[str]) -> set[str]:
    """Turn the links to those pages into text. Returns the matches' pages that are still linked."""
    linked = set()
    for name in _front_pages(folder, with_index=True):
        linked |= linked_matches(_change(folder, name, lambda page: unlinked(page, gone)))
    return linked


def clear_front_pages(
    folder: Folder,
    disclosure: Disclosure,
    fresh: str,
    known: Callable[[set[str]], set[str]],
    *,
    with_index: bool,
) -> None:
    """`fresh` is a front page with its JSON as they are written now, so its words are harmless.

    `known` picks the ids that the archive has. Any other may have been made from a withheld name.
    """

    def public_ids(listing: str) -> _Change:
        ids = (
            set(_MATCH_ID.findall(listing))
            if disclosure.withheld or disclosure.erased.aliases
            else set()
        )
        unknown = dict.fromkeys(ids - known(ids) if ids else (), "withheld")
        return partial(replace_ids, others={**disclosure.stand_ins, **unknown})

    is_ours = cache(lambda text: text in fresh and re.search(_whole([text]), fresh) is not None)
    for name in _front_pages(folder, with_index=with_index):
        results: dict[str, Any] = {}
        listing = ""
        with suppress(FileNotFoundError, ValueError):
            results = json.loads(listing := folder.read(_twin(name)))
        report = _Report(results, disclosure, is_ours, public_ids(listing))
        # The page first, since only the JSON says what it has to lose.
        _change(folder, name, report.page)
        if name == INDEX:
            changes = dict.fromkeys(REPLIES, report.reply) | {
                STUDY: lambda text: public_ids(text)(text)
            }
            for beside, change in changes.items():
                with suppress(FileNotFoundError):
                    _change(folder, beside, change)
        if results:
            _change(folder, _twin(name), report.json)


def _front_pages(folder: Folder, *, with_index: bool) -> list[str]:
    dated = [each.name for each in folder.earlier()]
    return [*dated, INDEX] if with_index and folder.live() else dated


def _twin(page: str) -> str:
    return RESULTS if page == INDEX else page.removesuffix("html") + "json"


def _change(folder: Folder, name: str, change: _Change) -> str:
    before = folder.read(name)
    if (after := change(before)) != before:
        folder.publish({name: after})
    return after


class _Report:
    """One report, and what is to be replaced in it."""

    def __init__(
        self,
        results: dict[str, Any],
        disclosure: Disclosure,
        is_ours: Callable[[str], bool],
        ids: _Change,
    ) -> None:
        self._results, self._disclosure, self._ids = results, disclosure, ids
        names = set(_players(results))
        self._changes = {
            text: new
            for text in _free_texts(results)
            if (new := disclosure.free_text(text)) != text
        }
        for warning in results.get("props", {}).get("warnings", []):
            self._changes[warning] = public_warning(warning)
        for name in names:
            if not disclosure.allows(name):
                is_erased = disclosure.erased.covers(name)
                self._changes[name] = disclosure.erased.player(name) if is_erased else WITHHELD
        self._anchors = {player_anchor(name) for name in filter(disclosure.allows, names)}
        # Within sentences too, but for a name such as "doubles" or "12", which would garble them.
        self._anywhere = {
            old: new
            for old, new in self._changes.items()
            if old != new and not (old.isdigit() or is_ours(old))
        }

    def page(self, page: str) -> str:
        page = _FROM_A_FILE.sub(self._from_a_file, _REJECTED_FILES.sub("", page))
        page = _replacing({escape(old): escape(new) for old, new in self._anywhere.items()})(page)
        numbers = count(1)
        nameless = cache(lambda anchor: f"player-withheld-{next(numbers)}")
        page = _ANCHOR.sub(lambda at: at[0] if at[0] in self._anchors else nameless(at[0]), page)
        return self._ids(page)

    def _from_a_file(self, found: re.Match[str]) -> str:
        text, disclosure = html.unescape(found[2]), self._disclosure
        if disclosure.allows(text):
            return found[0]
        new = self._changes.get(text) or disclosure.without_names(text)
        return found[0] if new == text else found[1] + str(escape(new))

    def reply(self, text: str) -> str:
        """Its markup may have changed the notice, so that only its names can be found."""
        if any(old != new for old, new in self._changes.items()):
            text = self._disclosure.without_names(text)
        return self._ids(text)

    def json(self, text: str) -> str:
        data = self._results.get("data", {})
        files: dict[str, Any] = {key: [] for key in ("rejections", "left_out") if data.get(key)}
        if files or any(old != new for old, new in self._changes.items()):
            results = self._results | {"data": data | files}
            cleared = self._cleared(results, cache(_replacing(self._anywhere)))
            text = json.dumps(cleared, ensure_ascii=False, separators=(",", ":")) + "\n"
        return self._ids(text)

    def _cleared(self, value: Any, replace: _Change, key: str = "") -> Any:
        if isinstance(value, dict):
            is_test = "title" in value  # Its name is ours, whatever a player is called.
            return {
                name: self._cleared(item, replace, "" if is_test else name)
                for name, item in value.items()
            }
        if isinstance(value, list):
            return [self._cleared(item, replace, key) for item in value]
        if not isinstance(value, str) or value in self._disclosure.names:
            return value
        return (key in _NAMES and self._changes.get(value)) or replace(value)


def _players(results: dict[str, Any]) -> Iterator[str]:
    for row in (*results.get("players", []), *results.get("audit", {}).get("players", [])):
        yield row["name"]


def _free_texts(results: dict[str, Any]) -> Iterator[str]:
    audit = results.get("audit", {})
    reasoned = [*audit.get("findings", []), *results.get("data", {}).get("removals", [])]
    texts = [audit.get("notice"), *(each.get("reason") for each in reasoned)]
    for shown in results.get("props", {}).get("disputes", []):
        texts += [shown["title"], *(side["name"] for side in shown["prop"]["sides"])]
    return filter(None, texts)


def _whole(texts: list[str]) -> str:
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(texts, key=len, reverse=True)))})(?!\w)"


def _replacing(changes: dict[Any, Any]) -> _Change:
    if not changes:
        return str
    found = re.compile(_whole(list(changes)))
    return lambda text: found.sub(lambda each: str(changes[each[0]]), text)
