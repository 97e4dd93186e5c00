"""What a release promises: its commands, JSON keys, settings, templates, Python names and views.

To record a release, install it in an environment of its own and run, with that Python:

    python tests/releases/surface.py tests/releases/COMMIT SAMPLE_MATCHES SCRATCH

The database names the files that it read, so give a neutral SCRATCH, such as /srv/exports.
"""

import contextlib
import csv
import dataclasses
import gzip
import importlib
import inspect
import io
import json
import os
import re
import shutil
import sys
import zipfile
from importlib.resources import files
from pathlib import Path

from pipeline.cli import main
from pipeline.settings import Settings, load_settings
from pipeline.store.connection import reading

VIEWS = ("files", "matches", "match_players", "games", "rolls", "warnings", "match_luck")
VIEWS += ("study_candidates",)
NAMES = (
    "pipeline.settings.load_settings",
    "pipeline.nightly.run",
    "pipeline.ingest.ingest",
    "pipeline.engine.analysis.analyse",
    "pipeline.store.connection.reading",
    "pipeline.stats.audit.run_audit",
    "pipeline.report.write_report",
    "pipeline.errors.PipelineError",
    "parsers.errors.ParseError",
)
ERASED = "bot-oak"
_POSITION = "4NvBADHMbuApAA"


def command(*arguments):
    """What a command prints."""
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        main([str(argument) for argument in arguments])
    return out.getvalue()


def flags():
    """Every "command --flag"."""
    names = re.findall(r"^  (\w+)  ", command("--help").split("Commands:")[1], re.MULTILINE)
    return sorted(
        f"{name} {flag}"
        for name in (*names, "analyze")
        for line in re.findall(r"^  (-\S.*?)(?:  |$)", command(name, "--help"), re.MULTILINE)
        for flag in re.findall(r"(?<![\w-])--?[a-z][\w-]*", line)
    )


def key_paths(value, path):
    """The paths of all keys in a JSON value, such as "audit.tests[].name"."""
    yield path
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from key_paths(item, f"{path}.{key}")


def json_keys(samples):
    """Run each command on ./archive.duckdb, which is changed, and list the keys that it gives."""
    newest = "from match_players join matches using (match_id) where pr > 0 order by all"
    seat = json.loads(command("query", newest, "--json"))[0]
    Path("more").mkdir()
    Path("more/empty.sgf").touch()
    shutil.copy(samples / "disputes.toml", "more")
    keys = set()
    for arguments in (
        ("status",),
        ("audit",),
        ("stats",),
        ("player", seat["player"]),
        ("match", seat["match_id"]),
        ("prop", _POSITION, "--length", 5, "--score", "2-1", "--dispute", "too-good"),
        ("settle", "--rolls", 5),
        ("settle", "--table"),
        ("simulate", "bots", "--matches", 1),
        ("ingest", "more"),
        ("analyse",),
        ("run", "more"),
        ("report", "--disputes", "more/disputes.toml"),
        ("forget", seat["player"]),
    ):
        keys.update(key_paths(json.loads(command(*arguments, "--json")), arguments[0]))
    keys.update(key_paths(json.loads(Path("reports/results.json").read_text()), "results.json"))
    header = next(csv.reader(Path("reports/study.csv").read_text().splitlines()))
    return sorted(keys | {f"study.csv.{column}" for column in header})


def settings_keys():
    models = Settings.model_json_schema()
    models = {"Settings": models, **models["$defs"]}
    return sorted(f"{name}.{key}" for name, model in models.items() for key in model["properties"])


def python_names():
    """Each public name, with its arguments in order."""
    found = {}
    for name in NAMES:
        module, _, attribute = name.rpartition(".")
        thing = getattr(importlib.import_module(module), attribute)
        arguments = inspect.signature(thing.__init__ if inspect.isclass(thing) else thing)
        found[name] = [[each.name, each.kind.name] for each in arguments.parameters.values()]
    return found


def python_results():
    """What the public functions return, by name. They read ./archive.duckdb and ./more."""
    call = {name.rpartition(".")[2]: name.rpartition(".")[0] for name in NAMES}
    call = {name: getattr(importlib.import_module(module), name) for name, module in call.items()}
    settings = load_settings(None, Path("archive.duckdb"))
    with reading(settings) as connection:
        audit = call["run_audit"](connection, settings)
    return {"run": call["run"](settings, [Path("more")]), "run_audit": audit}


def field_paths(value, path):
    """The paths of a result's fields, through the first item of each list."""
    yield path
    if isinstance(value, list) and value:
        yield from field_paths(value[0], f"{path}.0")
    elif dataclasses.is_dataclass(value) or hasattr(value, "model_dump"):
        for name in value.model_dump() if hasattr(value, "model_dump") else vars(value):
            yield from field_paths(getattr(value, name), f"{path}.{name}")


def view_rows(db, columns):
    """The rows of these views and columns, in a fixed order, to nine decimals."""

    def cell(value):
        return round(value, 9) if isinstance(value, float) else value

    found = {}
    with reading(Settings(db=db)) as connection:
        for view, names in columns.items():
            rows = connection.sql(f"select {', '.join(names)} from {view} order by all").fetchall()
            found[view] = [list(map(cell, row)) for row in rows]
    return json.loads(json.dumps(found, default=str))


def _make_database(samples, exports):
    """Analysed and waiting matches, a warning, a results table, a rejection and an erased name."""
    small = sorted(samples.glob("*.sgf"), key=lambda path: (path.stat().st_size, path.name))
    named = [path for path in small if ERASED in path.name][2:4]
    for path in (*small[60:68], *named):
        shutil.copy(path, exports)
    command("ingest", exports)
    command("analyse")
    for path in small[20:22]:
        shutil.copy(path, exports)
    text = min(samples.glob("*.mat"), key=lambda path: path.stat().st_size).read_text()
    (exports / "cut.mat").write_text(text[: text.rindex("Wins")])
    (exports / "bad.sgf").write_text("(;FF[4]GM[6]MI[length:1]\n;W[31hefe]\n;B[73qtst])")
    table = Path(__file__).parent.parent / "data" / "study_synthetic.csv"
    (exports / "results.csv").write_text("".join(table.read_text().splitlines(True)[:60]))
    command("ingest", exports)
    command("forget", ERASED)


def record(folder, samples, scratch):
    folder.mkdir()
    (scratch / "matches").mkdir(parents=True)
    os.chdir(scratch)
    _make_database(samples, scratch / "matches")
    db = Path("archive.duckdb")
    (folder / "database.gz").write_bytes(gzip.compress(db.read_bytes(), mtime=0))
    with reading(Settings(db=db)) as connection:
        columns = {view: connection.sql(f"from {view}").columns for view in VIEWS}
    rows = json.dumps(view_rows(db, columns)).encode()
    (folder / "rows.json.gz").write_bytes(gzip.compress(rows, mtime=0))
    surface = {
        "views": columns,
        "flags": flags(),
        "settings": settings_keys(),
        "python": python_names(),
        "json": json_keys(samples),
        "fields": [path for item in python_results().items() for path in field_paths(*item[::-1])],
    }
    (folder / "surface.json").write_text(json.dumps(surface, indent=0) + "\n")
    templates = Path(str(files("pipeline.templates")))
    with zipfile.ZipFile(folder / "templates.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        for part in ("report", "props", "replies"):
            for path in sorted((templates / part).glob("*.*")):
                packed.writestr(f"{part}/{path.name}", path.read_text())


if __name__ == "__main__":
    record(*(Path(argument).absolute() for argument in sys.argv[1:]))
