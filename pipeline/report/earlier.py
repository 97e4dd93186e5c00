"""Take erased names, and links to pages that are going, out of the front pages already written."""

import html
import json
import re
from collections.abc import Callable, Container
from contextlib import suppress
from functools import cache
from typing import Any

from markupsafe import escape

from pipeline.report.folder import INDEX, Folder
from pipeline.report.page_files import unlinked

_FROM_A_FILE = re.compile(r"(<(?:bdi|code)\b[^>]*>)([^<]+)")
_KEYS_WITH_NAMES = {"name", "player", "path", "message", "reason"}


def mend_front_pages(
    folder: Folder, gone: Container[str], erase: Callable[[str], str] | None
) -> None:
    """`erase` gives a name, a path or a message without the erased names."""
    erase = erase and cache(erase)
    pages = [each.name for each in folder.earlier() if each.stamp]
    for name in [*pages, *([INDEX] if folder.live() else [])]:
        before = folder.read(name)
        page = unlinked(before, gone)
        if erase:
            page = _page_without_names(page, erase)
            twin = "results.json" if name == INDEX else name.removesuffix("html") + "json"
            with suppress(FileNotFoundError, json.JSONDecodeError):
                results = json.loads(folder.read(twin))
                if (mended := _without_names(results, erase)) != results:
                    text = json.dumps(mended, ensure_ascii=False, separators=(",", ":"))
                    folder.publish({twin: text + "\n"})
        if page != before:
            folder.publish({name: page})


def _page_without_names(page: str, erase: Callable[[str], str]) -> str:
    def replace(found: re.Match[str]) -> str:
        text = html.unescape(found[2])
        return found[0] if erase(text) == text else found[1] + str(escape(erase(text)))

    return _FROM_A_FILE.sub(replace, page)


def _without_names(value: Any, erase: Callable[[str], str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _without_names(item, erase, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_names(item, erase, key) for item in value]
    return erase(value) if isinstance(value, str) and key in _KEYS_WITH_NAMES else value
