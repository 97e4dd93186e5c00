"""Take erased names, and links to pages that are going, out of the front pages already written."""

import html
import json
import re
from collections.abc import Callable, Container
from contextlib import suppress
from functools import cache, partial
from typing import Any

from markupsafe import escape

from pipeline.report.folder import INDEX, Folder
from pipeline.report.page_files import unlinked

_Change = Callable[[str], str]
_FROM_A_FILE = re.compile(r"(<(?:bdi|code)\b[^>]*>)([^<]+)")
_CODE_OR_TEXT = re.compile(r"<(style|script)\b.*?</\1>|<[^>]*>|([^<]+)", re.DOTALL)
_KEYS_WITH_NAMES = {"name", "player", "path", "message", "reason", "notice"}


def mend_front_pages(folder: Folder, gone: Container[str], erase: _Change | None) -> None:
    """`erase` gives a name, a path or a message without the erased names."""
    erase = erase and cache(erase)
    pages = [each.name for each in folder.earlier() if each.stamp]
    for name in [*pages, *([INDEX] if folder.live() else [])]:
        before = folder.read(name)
        page, files = unlinked(before, gone), {}
        if erase:
            page = _FROM_A_FILE.sub(partial(_with_text_changed, erase), page)
            twin = "results.json" if name == INDEX else name.removesuffix("html") + "json"
            with suppress(FileNotFoundError, json.JSONDecodeError):
                results = json.loads(folder.read(twin))
                mended = _with_strings_changed(erase, results, _KEYS_WITH_NAMES)
                if reword := _rewording(results.get("props", {}), erase):
                    mended["props"] = _with_strings_changed(reword, mended["props"])
                    page = _CODE_OR_TEXT.sub(partial(_with_text_changed, reword), page)
                # The page first, since only the JSON says what it has to lose.
                text = json.dumps(mended, ensure_ascii=False, separators=(",", ":")) + "\n"
                files = {twin: text} if mended != results else {}
        folder.publish(({name: page} if page != before else {}) | files)


def _rewording(props: dict[str, Any], erase: _Change) -> _Change | None:
    """For the admin's words in the disputes, which stand in our sentences. None if all may stay.

    To erase from whole sentences instead would garble them for a player called "gammon".
    """
    written = list(props.get("warnings", []))
    for shown in props.get("disputes", []):
        written += [shown["title"], *(side["name"] for side in shown["prop"]["sides"])]
    stale = sorted({text for text in written if text and erase(text) != text}, key=len)
    if not stale:
        return None
    found = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, reversed(stale)))})(?!\w)", re.I)
    return partial(found.sub, lambda each: erase(each[0]))


def _with_text_changed(change: _Change, found: re.Match[str]) -> str:
    """What was found, whose second group is its text and its end."""
    text = html.unescape(found[2] or "")
    if not text or change(text) == text:
        return found[0]
    return found[0].removesuffix(found[2]) + str(escape(change(text)))


def _with_strings_changed(
    change: _Change, value: Any, keys: Container[str] | None = None, key: str = ""
) -> Any:
    """Those under these keys, or all."""
    if isinstance(value, dict):
        return {
            name: _with_strings_changed(change, item, keys, name) for name, item in value.items()
        }
    if isinstance(value, list):
        return [_with_strings_changed(change, item, keys, key) for item in value]
    return change(value) if isinstance(value, str) and (keys is None or key in keys) else value
