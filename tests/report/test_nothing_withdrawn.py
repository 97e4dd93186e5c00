"""After any sequence of an admin's acts, the folder holds no withdrawn name, path or live seed."""

import hashlib
import json
import random
import shutil
from datetime import datetime
from itertools import count
from pathlib import Path

import pytest

from parsers.sgf.writer import write_sgf
from pipeline.store.outline import Outline, seat_first_actor_first
from tests.support.pages import dead_links
from tests.support.positions import ARTICLE
from tests.support.seeded import dice_of, played

pytestmark = pytest.mark.slow

OUT = Path("reports")
SURNAMES = ["Quixote", "Zwölfer", "Xanthippe", "Vroom", "Jóźwiak", "Wyvern", "Yggdrasil", "Kvothe"]
ACTS = ["ingest", "rename", "correct", "remove", "forget", "private", "anonymise"]


class Admin:
    """Acts through the command line, and keeps its own account of what must not be published."""

    def __init__(self, cli, seed):
        self.run, self.rng, self.days = cli, random.Random(seed), count(1)
        self.unused = [f"Al {surname}" for surname in SURNAMES]
        self.names = [self.unused.pop() for _ in range(4)]
        self.aliases, self.matches = {}, {}
        self.ids = {name: set() for name in self.names + self.unused}
        self.erased, self.hidden, self.removed = set(), set(), set()
        self.is_anonymous, self.live_seeds = False, set()
        Path("exports").mkdir()
        Path("exports/carol@example.org.sgf").write_text("(;FF[4]GM[6];W[73")
        Path("exports/seeds.csv").write_text("match,scheme,seed\n")
        dispute = f'[[dispute]]\nposition = "{ARTICLE}"\nkind = "take"\n'
        Path("exports/disputes.toml").write_text(
            f'{dispute}title = "{self.names[0]} asks"\nsides = {json.dumps(self.names[:2])}\n'
            f'{dispute}table = "{Path.cwd()}/table.xml"'
        )
        self.configure()
        for pair in (self.names[:2], self.names[2:], self.names[1:3]):
            self.export(pair)

    def cli(self, *arguments):
        outcome = self.run(*arguments)
        assert outcome.code == 0, outcome.err
        return outcome

    def configure(self):
        aliases = "".join(f'"{new}" = {json.dumps(old)}\n' for new, old in self.aliases.items())
        Path("pipeline.toml").write_text(
            f"report.anonymise = {json.dumps(self.is_anonymous)}\n"
            f'audit.notice = "Thanks to {" and ".join(self.names)}, see {Path.cwd()}/notes."\n'
            f"[players]\nprivate = {json.dumps(sorted(self.hidden))}\n[players.aliases]\n{aliases}"
        )

    def export(self, players, path=None):
        """A session that is still in play, with its seed. With a path, the same under new names."""
        day = self.matches[path][0] if path else next(self.days)
        path = path or Path(f"exports/{day} {' v '.join(players)}.sgf")
        seed = hashlib.sha256(bytes([day])).hexdigest()
        started = datetime(2025, 3, day, 12)
        match = played(dice_of("hmac", seed), players=tuple(players), started_at=started)
        match.games[-1].turns[-2:], match.games[-1].claim, match.games[-1].winner = [], None, None
        path.write_text(write_sgf(match))
        seat_first_actor_first(match)
        for name in players:
            self.ids[name].add(Outline.of(match).match_id())
        with Path("exports/seeds.csv").open("a") as table:
            table.write(f"{path.name},hmac,{seed}\n")
        self.matches[path] = day, list(players)
        self.live_seeds.add(seed)

    def spellings(self, name):
        return {name, *self.aliases.get(name, ())}

    def choose(self, among):
        return self.rng.choice(sorted(among))

    def playing(self):
        return {name for _, players in self.matches.values() for name in players} - self.erased

    def ingest(self):
        self.export(self.rng.sample(self.names, 2))
        self.cli("ingest", "exports")

    def rename(self):
        """The account gets a new name, of which the old one is an alias."""
        old, new = self.choose(set(self.names) - self.erased), self.unused.pop()
        self.aliases[new] = [old, *self.aliases.pop(old, [])]
        self.names[self.names.index(old)] = new
        self.configure()

    def correct(self):
        """A file had the wrong name, which is then erased too."""
        path, right = (
            Path(f"exports/corrected {len(self.unused)}.sgf"),
            self.rng.sample(self.names, 2),
        )
        self.matches[path] = next(self.days), None
        self.export([wrong := self.unused.pop(), right[1]], path)
        self.publish("--period", "2025")
        self.export(right, path)
        self.cli("ingest", "exports")
        self.cli("forget", wrong)
        self.erased.add(wrong)

    def remove(self):
        self.cli("ingest", "exports")
        path = self.choose(self.matches.keys() - self.removed)
        self.cli("remove", path, "--reason", f"{self.choose(self.names)} sent {path.absolute()}")
        self.removed.add(path)

    def forget(self):
        self.cli("ingest", "exports")
        name = self.choose(n for n in self.names if self.spellings(n) & self.playing())
        self.cli("forget", self.choose(self.spellings(name)))
        self.erased |= self.spellings(name)

    def private(self):
        self.hidden.add(self.choose(self.spellings(self.choose(set(self.names) - self.erased))))
        self.configure()

    def anonymise(self):
        self.is_anonymous = not self.is_anonymous
        self.configure()

    def backup(self):
        self.cli("backup", "copy")

    def restore(self):
        shutil.copy("copy", "archive.duckdb")

    def withdrawn(self):
        if self.is_anonymous:
            return {n for name in self.names for n in self.spellings(name)} | self.erased
        people = [self.spellings(name) for name in self.names]
        return self.erased.union(*(each for each in people if each & self.hidden))

    def publish(self, *options):
        self.cli(*(["report"] if "--keep-index" in options else ["run", "exports"]), *options)
        secrets = {str(Path.cwd()), "carol@", "exports", "table.xml", *self.live_seeds}
        for name in self.withdrawn():
            hashed = hashlib.sha256(name.encode()).hexdigest()[:12]
            secrets |= {name.split()[1], hashed, *self.ids[name]}
        for path in filter(Path.is_file, OUT.rglob("*")):
            text = f"{path} {path.read_bytes().decode(errors='replace')}"
            assert [secret for secret in secrets if secret in text] == [], path
        for path in Path("withdrawn-reports").glob("*"):
            assert [name for name in self.erased if name.split()[1] in path.read_text()] == []
        assert dead_links(OUT) == []


def act_at_random(cli, seed, rounds=1):
    """Every act, in any order, around a backup and a restore. Each period's report stays."""
    admin = Admin(cli, seed)
    admin.publish("--period", "2025-03")
    assert admin.names[0] in (OUT / "index.html").read_text()
    for _ in range(rounds):
        acts = admin.rng.sample(ACTS, len(ACTS))
        acts.insert(admin.rng.randrange(3), "backup")
        acts.insert(admin.rng.randrange(5, len(acts) + 1), "restore")
        for number, act in enumerate(acts):
            getattr(admin, act)()
            if act in ("restore", "anonymise") or admin.rng.random() < 0.2:
                period = admin.rng.choice(["all", f"2025-03-{number + 1:02}"])
                admin.publish("--period", period, *admin.rng.choice([[], ["--keep-index"]]))
        admin.publish()
        assert cli("status", "--json").json["removed"] == len(admin.removed)


def test_any_sequence_of_acts(cli):
    act_at_random(cli, seed=4)
