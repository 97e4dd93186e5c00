"""Know our own reports among the exports. Their `study.csv` would count every match again."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from parsers.errors import ParseError
from pipeline.privacy import PUBLIC_FILES

Member = tuple[str, bytes | ParseError]

_DATED = re.compile(r"report-\d{4}-\d\d-\d\d-\d{6}-[\w-]+\.(?:html|json)")
_TABLE = "study.csv"
_ALWAYS = {"index.html", "results.json", _TABLE, "reply.md", "reply.bbcode", "reply.txt"}


def report_files(names: set[str]) -> set[str]:
    """Of the names in one folder, those of a report. Empty if the folder holds none."""
    dated = set(filter(_DATED.fullmatch, names))
    return (
        names & {*dated, *PUBLIC_FILES, ".pipeline-linked"} if dated or names >= _ALWAYS else set()
    )


def without_report_tables(members: Iterable[Member]) -> Iterator[Member]:
    """A packed file's members. One that may be a report's table waits until its folder is known."""
    seen: dict[str, set[str]] = defaultdict(set)
    waiting: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        folder, _, name = member[0].rpartition("/")
        if name == _TABLE:
            waiting[folder].append(member)
        else:
            yield member
        if name in _ALWAYS or _DATED.fullmatch(name):
            seen[folder].add(name)
            if report_files(seen[folder]):
                waiting.pop(folder, None)
    for tables in waiting.values():
        yield from tables
