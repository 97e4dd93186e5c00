"""A player's own match files, in any format, read for `check` without a database."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from parsers.errors import NotAMatchError, ParseError
from parsers.formats import IN_PARTS, family, read_contents
from parsers.rules.met import load_met
from parsers.rules.model import Match
from pipeline.dice_log.check import OwnFile
from pipeline.dice_log.compare import OwnMatch
from pipeline.errors import PipelineError
from pipeline.ingest.find import Source, path_key
from pipeline.ingest.tasks import items_of
from pipeline.readers.read import load

_NO_MATCH = "it holds no match"


def read_own_files(paths: Iterable[Path]) -> list[OwnFile]:
    """Files, packed files and folders, in which whatever is no match is passed over.

    Raises PipelineError for a path that is not there.
    """
    met = load_met()
    found: list[OwnFile] = []
    families: dict[tuple[str, str], list[tuple[str, object]]] = defaultdict(list)
    for path in dict.fromkeys(paths):
        before = len(found) + sum(map(len, families.values()))
        for item in (item for source in _sources(path) for item in items_of(source)):
            try:
                contents = read_contents(load(item), item.path, met)
            except ParseError as error:
                if item.path == str(path) or not isinstance(error, NotAMatchError):
                    found += _named(item.path, [error])
            except OSError as error:
                found.append(OwnFile(item.path, None, error.strerror or str(error)))
            else:
                if contents.part is not None:
                    families[contents.format, family(item.path)].append((item.path, contents.part))
                elif contents.matches:
                    found += _named(item.path, [*contents.matches, *contents.left_out])
        if len(found) + sum(map(len, families.values())) == before:
            found.append(OwnFile(str(path), None, _NO_MATCH))
    for (format_name, _), parts in families.items():
        for names, outcome in IN_PARTS[format_name].join(parts, met):
            found += _named(names[0], [outcome])
    return found


def _sources(path: Path) -> list[Source]:
    if not path.exists():
        raise PipelineError(f"{path}: no such file or folder")
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [Source(str(each), path_key(str(each))) for each in files if each.is_file()]


def _named(name: str, read: list[Match | ParseError]) -> Iterator[OwnFile]:
    for number, each in enumerate(read, 1):
        if isinstance(each, Match):
            yield OwnFile(f"{name}, match {number}" if read[1:] else name, OwnMatch.of(each))
        else:
            yield OwnFile(name, None, f"line {each.line}: " * bool(each.line) + each.cause)
