"""Simulated matches among bots, with GNU Backgammon's own fair dice: a control for the audit."""

import random
import uuid
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Literal

from parsers.rules.met import load_met
from parsers.rules.model import SIMULATED, Header
from parsers.sgf.reader import read_sgf
from parsers.sgf.writer import write_sgf
from pipeline.engine.jobs import Order, borrow_engine
from pipeline.engine.pools import local_pool
from pipeline.engine.process import require_engine
from pipeline.errors import EngineError
from pipeline.progress import Progress, no_progress, usable_cores
from pipeline.settings import Settings

DEFAULT_START = date(2026, 6, 1)
_LENGTHS = {1: 27, 3: 61, 5: 106, 7: 48, 9: 25, 11: 25, 13: 25}  # The study's 317 matches.
_TREES = (
    "alder aspen beech birch cedar elder elm fir hazel holly "
    "larch lime maple oak pine poplar rowan spruce willow yew"
)
_NOISE = {f"bot-{tree}": 0.008 + 0.002 * (7 * n % 20) for n, tree in enumerate(_TREES.split())}
"""How much each bot misjudges a position, in equity."""
_LABEL = f"{SIMULATED}: two bots, fair dice"
_TIMEOUT_SECONDS = 300
_MAX_ENGINES = 16


@dataclass(frozen=True)
class _Fixture:
    players: tuple[str, str]
    length: int
    started_at: datetime
    dice_seed: int
    form: Literal["hub", "analysed", "mat"]


def simulate(
    settings: Settings,
    folder: Path,
    matches: int,
    seed: int,
    *,
    analysed: int = 0,
    mat: int = 0,
    start: date = DEFAULT_START,
    days: int = 180,
    progress: Progress = no_progress,
) -> list[Path]:
    """Write matches as Backgammon Hub's SGF, but for some as analysed SGF and some as `.mat`.

    The same seed gives the same files. Raises EngineError.
    """
    require_engine(settings.analysis.gnubg)
    chance = random.Random(seed)
    opening = datetime.combine(start, time())
    fixtures = []
    for index, dice_seed in enumerate(chance.sample(range(1, 2**31), matches)):
        first, second = chance.sample(list(_NOISE), 2)
        fixtures.append(
            _Fixture(
                (first, second),
                chance.choices(list(_LENGTHS), list(_LENGTHS.values()))[0],
                opening + timedelta(seconds=chance.randrange(days * 86400)),
                dice_seed,
                "analysed" if index < analysed else "mat" if index < analysed + mat else "hub",
            )
        )
    folder.mkdir(parents=True, exist_ok=True)
    order = Order(uuid.uuid4().hex, settings.analysis.gnubg, load_met(settings.analysis.met))
    paths = []
    # A playing engine sleeps 10 ms a move, five times as long as it thinks.
    engines = min(5 * (settings.analysis.jobs or usable_cores()), _MAX_ENGINES)
    with local_pool(order.run_id, engines) as pool:
        texts = pool.executor.map(lambda fixture: _play(order, fixture), fixtures)
        for fixture, text in zip(fixtures, texts, strict=True):
            white, black = fixture.players
            stem = f"{fixture.started_at:%Y-%m-%dT%H-%M-%S}-{black}-{white}"
            paths.append(folder / f"{stem}.{'mat' if fixture.form == 'mat' else 'sgf'}")
            paths[-1].write_text(text, encoding="utf-8")
            progress("Playing matches", len(paths), matches)
    return paths


def _play(order: Order, fixture: _Fixture) -> str:
    commands = ["set rng mersenne", "set automatic game on", "set automatic roll on"]
    for seat, name in enumerate(fixture.players):
        commands.append(f"set player {seat} gnubg")
        for decision in ("chequerplay", "cubedecision"):
            evaluation = f"set player {seat} {decision} evaluation"
            commands += [f"{evaluation} plies 0", f"{evaluation} noise {_NOISE[name]:.3f}"]
    commands += [f"set seed {fixture.dice_seed}", f"new match {fixture.length}"]

    with borrow_engine(order) as engine:

        def output(*commands: str) -> str:
            saved = engine.folder / "out"
            saved.unlink(missing_ok=True)
            engine.run(commands, _TIMEOUT_SECONDS)
            if not saved.exists():
                raise EngineError("GNU Backgammon did not save the match that it was to play")
            return saved.read_text(encoding="utf-8", errors="replace")

        match = read_sgf(output(*commands, "save match out"), order.met)
        if match.ending != "finished" or match.header.length != fixture.length:
            raise EngineError("GNU Backgammon did not play the match to its end")
        match.header = Header(
            players=fixture.players, length=fixture.length, started_at=fixture.started_at
        )
        text = write_sgf(match, hub=True, comment=_LABEL)
        if fixture.form == "hub":
            return text
        (engine.folder / "in.sgf").write_text(text, encoding="utf-8")
        if fixture.form == "mat":
            return output("load match in.sgf", "export match mat out")
        return output(
            "set analysis chequerplay evaluation plies 0",
            "set analysis cubedecision evaluation plies 0",
            "load match in.sgf",
            "analyse match",
            "save match out",
        )
