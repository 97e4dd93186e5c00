"""GNU Backgammon driven with none of the project's code, as the source of right answers."""

import json
import subprocess

from tests.support.paths import SAMPLES

ZERO_PLY = [
    "set analysis chequerplay evaluation plies 0",
    "set analysis cubedecision evaluation plies 0",
]

_TOTALS = """
import json, gnubg
totals = []
for name in json.load(open("names.json")):
    gnubg.command('load match "%s"' % name)
    match = gnubg.match(analysis=0, boards=0, statistics=1)
    totals.append({match["match-info"][side]["name"]: match["stats"][side] for side in "XO"})
json.dump(totals, open("totals.json", "w"))
"""


def drive(gnubg, folder, commands, *options):
    return subprocess.run(
        [gnubg, "-t", "-q", "-r", *options],
        input="\n".join(["set display off", *commands, ""]),
        cwd=folder,
        env={"HOME": str(folder), "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout


def analyse(gnubg, folder, sources, settings=ZERO_PLY):
    """Analysed copies of SGF files, under the same names in `folder`."""
    folder.mkdir(exist_ok=True)
    commands = list(settings)
    for source in sources:
        commands += [f'load match "{source}"', "analyse match", f'save match "{source.name}"']
    drive(gnubg, folder, commands)
    return [folder / source.name for source in sources]


def totals(gnubg, scratch, files):
    """For each file, the engine's own figures by player."""
    (scratch / "names.json").write_text(json.dumps([str(file) for file in files]))
    (scratch / "totals.py").write_text(_TOTALS)
    drive(gnubg, scratch, [], "-p", "totals.py")
    found = json.loads((scratch / "totals.json").read_text())
    return [{name: _figures(stats) for name, stats in match.items()} for match in found]


def _figures(stats):
    cube = stats["cube"]
    errors = [v for k, v in cube.items() if k.startswith("err-") and k.endswith("-skill")]
    decisions = stats["moves"]["unforced-moves"] + cube["close-cube"]
    return {
        "decisions": decisions,
        "pr": 500 * (stats["moves"]["error-skill"] + sum(errors)) / decisions,
        "luck": stats["dice"]["luck"],
        "luck_mwc": stats["dice"]["luck-cost"],
    }


def long_sample():
    """A sample match of four games, whose first is long."""
    return next(
        path
        for path in samples(5)
        if path.read_text().count("(;") == 4 and path.read_text().split(")")[0].count(";") > 40
    )


def samples(*lengths):
    """The unanalysed sample matches of these lengths."""
    files = (path for path in sorted(SAMPLES.glob("*.sgf")) if path.stat().st_size < 30_000)
    return [path for path in files if any(f"length:{n}]" in path.read_text() for n in lengths)]
