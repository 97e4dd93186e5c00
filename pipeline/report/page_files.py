"""The pages of players and matches on disk."""

import os
import re
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path

from pipeline.addresses import ADDRESS, MATCH_SCRIPT, MATCH_STYLE, MATCHES, PLAYERS
from pipeline.files import give_to_owner_of, write_whole
from pipeline.report.folder import encoded, tail

NO_DIGEST = "0" * 32
"""That of a page which the next report is to write again."""

_STAMP = re.compile(rb"<!-- pipeline page ([0-9a-f]{32}) -->\s*\Z")
_LINK = re.compile(
    rf'<a\b[^>]*\bhref="(?:\.\./)?({ADDRESS.pattern})[^"]*"[^>]*>(.*?)</a>', re.DOTALL
)


def unlinked(page: str, gone: Container[str]) -> str:
    """The page with its links to those addresses turned into their text."""
    return _LINK.sub(lambda link: link[2] if link[1] in gone else link[0], page)


def linked_matches(page: str) -> set[str]:
    return {link[1] for link in _LINK.finditer(page) if link[1].startswith(MATCHES)}


class PageFiles:
    """Use it under the folder's lock. A page is ours if its last line is our stamp."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def digest(self, address: str) -> str | None:
        """What the page was made from. None unless there is a page of ours."""
        found = _STAMP.search(tail(self._folder / address))
        return found[1].decode() if found else None

    def digests(self) -> dict[str, str]:
        """Of all our pages, by address."""
        addresses = (
            f"{part}/{name}"
            for part in (PLAYERS, MATCHES)
            if (self._folder / part).is_dir()
            for name in os.listdir(self._folder / part)
        )
        found = ((each, self.digest(each)) for each in addresses if ADDRESS.fullmatch(each))
        return {address: digest for address, digest in found if digest}

    def write(self, address: str, page: str, digest: str) -> None:
        """Whole or not at all."""
        path = self._folder / address
        if not path.parent.is_dir():
            path.parent.mkdir()
            give_to_owner_of(self._folder, path.parent)
        self._replace(path, f"{page}\n<!-- pipeline page {digest} -->\n")

    def write_shared(self, files: Mapping[str, str]) -> None:
        """Those that differ from what is there. Call it before a match's page is written."""
        for address, text in files.items():
            path = self._folder / address
            if not path.is_file() or path.read_bytes() != encoded(address, text):
                self._replace(path, text)

    def remove_shared(self) -> None:
        for address in (MATCH_STYLE, MATCH_SCRIPT):
            (self._folder / address).unlink(missing_ok=True)

    def _replace(self, path: Path, text: str) -> None:
        write_whole({path: encoded(path.name, text)}, self._folder)

    def remove(self, addresses: set[str]) -> None:
        """Players' pages and their matches' link to each other, so those links go first."""
        for address in addresses:
            if address.startswith(PLAYERS):
                page = (self._folder / address).read_text(encoding="utf-8", errors="replace")
                self.write(address, unlinked(page, addresses), NO_DIGEST)
        for address in sorted(addresses, key=lambda each: each.startswith(PLAYERS)):
            (self._folder / address).unlink(missing_ok=True)
        for part in {address.partition("/")[0] for address in addresses}:
            with suppress(OSError):
                (self._folder / part).rmdir()
