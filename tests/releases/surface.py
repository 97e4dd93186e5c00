"""What a release promises: the commands, JSON keys, settings, Python names and views in its docs.

To record a release, install a CLONE of it in an environment of its own and run, with that Python:

    PYTHONPATH=CLONE python tests/releases/surface.py tests/releases/COMMIT CLONE SCRATCH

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
from datetime import datetime
from pathlib import Path

from parsers.sgf.writer import write_sgf
from pipeline.cli import main
from pipeline.settings import Settings, load_settings
from pipeline.store.connection import reading
from tests.support.seeded import COMMITMENT, SEED, altered, dice_of, played

VIEWS = ("files", "matches", "match_players", "games", "rolls", "warnings", "match_luck")
VIEWS += ("study_candidates", "match_files", "removals")
OF_MATCHES = ("matches", "match_players", "games", "rolls", "warnings", "match_luck")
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
    names = re.findall(r"^  (\w+)  ", command("--help").split("Options:")[1], re.MULTILINE)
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
        ("audit",),
        ("incident",),
        ("matches",),
        ("stats",),
        ("player", seat["player"]),
        ("match", seat["match_id"]),
        ("prop", _POSITION, "--length", 5, "--score", "2-1", "--dispute", "too-good"),
        ("settle", "--rolls", 5),
        ("settle", "--table"),
        ("simulate", "bots", "--matches", 1),
        ("ingest", "more"),
        ("status",),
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
    """Each public name, with the arguments that the docs give, which are not keyword-only."""
    found = {}
    for name in NAMES:
        module, _, attribute = name.rpartition(".")
        thing = getattr(importlib.import_module(module), attribute)
        arguments = inspect.signature(thing.__init__ if inspect.isclass(thing) else thing)
        every = arguments.parameters.values()
        found[name] = [each.name for each in every if each.kind != each.KEYWORD_ONLY]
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


def documented(paths, docs):
    """The paths whose every key stands in the docs as code."""
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", docs)))) | {"0"}
    return [path for path in paths if named.issuperset(re.findall(r"\w+", path)[1:])]


def outermost(paths):
    """Without the paths within a result that another command gives whole."""
    repeats = r"results\.json\.(audit|studies|data|players\[]\.dice)\W|run\.\w+\.|.*\.prop\."
    return [path for path in paths if not re.match(repeats, path)]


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
    _add_seeded_matches(exports)
    command("ingest", exports)
    command("forget", ERASED)


def _add_seeded_matches(exports):
    """One that follows from its seed, one with a changed roll, and one whose seed is another."""
    dice = {
        "agrees": dice_of("hmac", SEED),
        "differs": altered(dice_of("mersenne", "2"), 20),
        "no-fit": dice_of("mersenne", "3"),
    }
    for day, (name, rolls) in enumerate(dice.items(), 1):
        match = played(rolls, started_at=datetime(2025, 3, day))
        (exports / f"{name}.sgf").write_text(write_sgf(match))
    rows = (f"agrees.sgf,hmac,{SEED},{COMMITMENT}", "differs.sgf,mersenne,2,")
    lines = ("match,scheme,seed,commitment", *rows, "no-fit.sgf,mersenne,4,")
    (exports / "seeds.csv").write_text("\n".join(lines))


def _ids(condition):
    found = f"select distinct match_id from matches join match_players using (match_id) {condition}"
    return [row["match_id"] for row in json.loads(command("query", found, "--json"))]


def seed_checks(match_ids):
    """What is stored of each match's check against its seed, without the sentences."""
    checks = {each: json.loads(command("verify", each, "--json")) for each in match_ids}
    sentences = ("summary", "meaning", "notes")
    return {
        match_id: {key: value for key, value in check.items() if key not in sentences}
        for match_id, check in checks.items()
    }


def _write(path, value):
    path.write_bytes(gzip.compress(json.dumps(value).encode(), mtime=0))


def record(folder, clone, scratch):
    folder.mkdir()
    (scratch / "matches").mkdir(parents=True)
    os.chdir(scratch)
    samples, db = clone / "sample_matches", Path("archive.duckdb")
    _make_database(samples, scratch / "matches")
    with reading(Settings(db=db)) as connection:
        columns = {view: connection.sql(f"from {view}").columns for view in VIEWS}
    removed = [
        *_ids("where player like 'Erased%' order by all limit 1"),
        *_ids("where pr > 0 and player not like 'Erased%' order by all desc limit 1"),
        *_ids("where format <> 'sgf' order by all"),
    ]
    put_back = view_rows(db, {view: columns[view] for view in OF_MATCHES})
    command("remove", *removed, "--reason", "test matches")
    _write(folder / "rows.json.gz", view_rows(db, columns))
    _write(folder / "removed.json.gz", {"ids": removed, "rows_once_put_back": put_back})
    _write(folder / "seed_checks.json.gz", seed_checks(_ids("where player = 'ana'")))
    (folder / "database.gz").write_bytes(gzip.compress(db.read_bytes(), mtime=0))
    docs = "".join(path.read_text() for path in sorted(clone.glob("docs/**/*.md")))
    keys = documented(outermost(json_keys(samples)), docs)
    fields = [path for item in python_results().items() for path in field_paths(*item[::-1])]
    surface = {
        "views": columns,
        "flags": flags(),
        "settings": settings_keys(),
        "python": python_names(),
        "json": keys,
        "fields": documented(fields, docs),
    }
    (folder / "surface.json").write_text(json.dumps(surface, indent=0) + "\n")


if __name__ == "__main__":
    record(*(Path(argument).absolute() for argument in sys.argv[1:]))
