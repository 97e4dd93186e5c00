"""Silence is earned: messages to the admin, and the reminders."""

import json
import threading
from datetime import date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from apprise.plugins.discord import USER_ROLE_DETECTION_RE
from apprise.plugins.slack import NotifySlack

from pipeline.engine.analysis import AnalysisResult
from pipeline.ingest import ingest
from pipeline.settings import Settings, load_settings
from pipeline.stats.answers.pace import pace_of
from pipeline.store.connection import reading
from pipeline.watch import notify
from pipeline.watch.health import read_health
from pipeline.watch.runs import Reminders, note_good_run
from pipeline.watch.words import reminder_warnings
from tests.support.generator import generate, write_matches

SECRET = "s3cr3t-t0ken"
TODAY = date(2026, 6, 30)


class Inbox(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_down = self.path in self.server.down
        if not is_down:
            self.server.received.append((self.path, sent["message"]))
        self.send_response(500 if is_down else 200)
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def inbox(cli):
    """A server on loopback, with two addresses in the working folder's settings."""
    with HTTPServer(("127.0.0.1", 0), Inbox) as server:
        server.received, server.down = [], set()
        urls = [f"json://127.0.0.1:{server.server_port}/{path}" for path in ("a", SECRET)]
        Path("pipeline.toml").write_text(f"[notify]\nurls = {json.dumps(urls)}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_message_that_was_not_sent_is_a_warning_and_goes_the_next_night(cli, inbox, tmp_path):
    write_matches(tmp_path / "exports", generate(1, seed=1, lengths=(1,)))
    (tmp_path / "exports/@everyone <!here>.sgf").symlink_to("nowhere")
    inbox.down = {f"/{SECRET}"}
    first = cli("run", "exports", "--json")
    ((path, message),) = inbox.received
    assert (first.code, path) == (0, "/a")
    assert "address 2 of notify.urls" in first.err
    assert "everyone" in message
    assert "the newest match is from 2025-01-01" in message
    assert not USER_ROLE_DETECTION_RE.search(message)
    assert not NotifySlack._re_channel_support.search(message)
    written = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".toml"]
    assert [path for path in written if SECRET.encode() in path.read_bytes()] == []
    assert SECRET not in first.out + first.err + cli("status", "--json").out

    inbox.down = set()
    assert [notify.notify(load_settings(), []) for _ in range(2)] == [[], []]
    assert inbox.received == [("/a", message), (f"/{SECRET}", message)]


@pytest.mark.parametrize("job", [("run", "exports"), ("backup", "copy")])
def test_a_job_that_fails_says_so(cli, inbox, job):
    Path("archive.duckdb").write_text("not a database")
    failed = cli(*job, "--quiet")
    cause = failed.err.removeprefix("pipeline: ").strip()
    assert failed.code == 1
    assert [text for _, text in inbox.received] == [f"`pipeline {job[0]}` failed: {cause}"] * 2


def test_init_sends_a_test_and_shows_no_address(cli, inbox):
    Path("in").mkdir()
    urls = (f"json://127.0.0.1:{inbox.server_port}/{SECRET}", f"nonsense://{SECRET}")
    done = cli("init", "site", "--exports", "in", *(f"--notify={url}" for url in urls))
    assert [path for path, _ in inbox.received] == [f"/{SECRET}"]
    assert "address 2 of notify.urls: Apprise cannot read it" in done.out
    assert SECRET not in done.out + done.err
    assert Path("site/pipeline.toml").stat().st_mode & 0o077 == 0


def test_a_long_message_fits_discord():
    settings = Settings(site={"name": "x" * 500})
    title, body = notify.message(settings, ["y" * 300] * 50, datetime.now())
    assert len(title) + len(body) < 2000


@pytest.mark.parametrize(
    ("every", "days", "settle_days", "last_quiet_day"),
    [(1, 60, 0, 3), (7, 60, 0, 21), (1, 60, 30, 33), (1, 3, 0, 30), (400, 9, 0, 120)],
)
def test_matches_have_stopped_by_the_archives_own_pace(every, days, settle_days, last_quiet_day):
    active = [TODAY - timedelta(every * n) for n in range(days)]
    stopped = [
        pace_of(active, TODAY + timedelta(since), settle_days).has_stopped
        for since in (last_quiet_day, last_quiet_day + 1)
    ]
    assert stopped == [False, True]


@pytest.fixture
def nights(cli, tmp_path):
    """The reminders after each of these backlogs, a night apart, from the day of the last match."""
    matches = generate(11, seed=1, lengths=(1,), days=11)
    wrong_clock = {"started_at": datetime(2026, 6, 1)}
    matches[-1].header = matches[-1].header.model_copy(update=wrong_clock)
    ingest(Settings().override("analysis", jobs=1), write_matches(tmp_path / "exports", matches))

    def run(backlogs):
        start = datetime(2025, 1, 10)
        return [
            note_good_run(Settings(), AnalysisResult(0, waiting=waiting), start + timedelta(night))
            for night, waiting in enumerate(backlogs)
        ]

    return run


def test_reminders_come_weekly_and_while_they_hold(nights):
    said = nights([900, 500, 600, 600, 700, 800, 810, 820, 830, 840, 850, 860, 870, 0, 0, 5, 0])
    assert [night for night, each in enumerate(said) if each.stopped] == [4, 11]
    assert [night for night, each in enumerate(said) if each.behind] == [5, 12]
    assert (said[5].behind.before, said[5].behind.now) == (500, 800)


def test_status_gives_the_health_as_its_exit_code(cli, tmp_path):
    def troubles(days_on=0):
        with reading(Settings()) as connection:
            later = datetime.now() + timedelta(days_on)
            return read_health(connection, Settings(), later).troubles

    (match,) = generate(1, seed=1, lengths=(1,))
    match.header = match.header.model_copy(update={"started_at": datetime.now()})
    write_matches(tmp_path / "exports", [match])
    cli("run", "exports")
    assert (troubles(), cli("status", "--strict").code, cli("status").code) == (["backup"], 3, 0)
    cli("backup", "copy")
    assert cli("status", "--strict", "--json").json["health"]["is_well"]
    assert [troubles(days) for days in (1, 3, 31)] == [[], ["run"], ["run", "backup", "matches"]]
    assert cli("run", "exports", "--out", "copy/reports").code == 1
    assert troubles() == ["failed"]


def test_a_waiting_message_loses_an_erased_name(cli, inbox, tmp_path):
    matches = generate(1, seed=1, lengths=(1,), players=("Zebedee", "Quincy"))
    cli("ingest", *write_matches(tmp_path / "exports", matches))
    inbox.down = {"/a"}
    notify.notify(load_settings(), ["Zebedee rolls too well."])
    cli("forget", "Zebedee")
    inbox.down = set()
    notify.notify(load_settings(), [])
    assert inbox.received[-1] == ("/a", "Erased player 1 rolls too well.")


@pytest.mark.parametrize(("every", "is_quoted"), [(40, True), (392, False)])
def test_a_reminder_quotes_the_usual_pause_only_once_it_is_over(every, is_quoted):
    pace = pace_of([TODAY - timedelta(256 + every * n) for n in range(9)], TODAY)
    (warning,) = reminder_warnings(Reminders(stopped=pace))
    assert (f"{every} days" in warning) == is_quoted
