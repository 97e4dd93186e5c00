"""The verdict before a long analysis, and what cron mails."""

import json
import os
import pty
import re
import subprocess
import sys

import pytest

from pipeline import nightly
from pipeline.cli.run_teller import RunTeller
from pipeline.engine.analysis import AnalysisResult
from pipeline.engine.backlog import seconds_ahead
from pipeline.report import ReportResult
from pipeline.settings import Settings
from tests.support import oracle
from tests.support.dice_archive import sql
from tests.support.generator import extra_doubles, generate, write_matches


@pytest.mark.slow
def test_the_page_comes_before_a_long_analysis(cli, tmp_path, monkeypatch):
    def analyse(*args, **options):
        seen.update(page=(tmp_path / "reports/index.html").read_text(), files=os.listdir("reports"))

    seen = {}
    (tmp_path / "reports").mkdir()
    stamp = {"made_at": "2026-01-01T00:00:00", "period": "all", "label": "", "verdict": "review"}
    stamp |= {"rolls": 0, "matches": 0, "anonymised": False}
    (tmp_path / "reports/index.html").write_text(f"<!-- pipeline {json.dumps(stamp)} -->")
    write_matches(tmp_path / "exports", generate(12, seed=1, dice=extra_doubles(0.5)))
    monkeypatch.setattr(nightly, "seconds_ahead", lambda settings: 3600)
    monkeypatch.setattr(nightly, "analyse", analyse)
    outcome = cli("run", "exports", "--json")
    assert "Dice problem found" in seen["page"]
    assert [name for name in seen["files"] if name.startswith("report-")] == []
    assert len(list((tmp_path / "reports").glob("report-*.html"))) == 1
    assert f"Report: {tmp_path}/reports/index.html" in outcome.err
    assert outcome.json["verdict"] == "problem"
    assert outcome.json["report"]["previous_verdict"] == "review"
    mail = cli("run", "exports", "--quiet").out.splitlines()
    assert re.search(r"oubles.*\d%", mail[0])
    assert mail[1:4:2] == ["Verdict: Dice problem found", f"Report: {tmp_path}/reports/index.html"]


def test_the_analysis_ahead_is_long_only_with_work_and_an_engine(cli, gnubg, monkeypatch):
    def ahead(plies):
        return seconds_ahead(Settings(analysis={"plies": plies, "jobs": 1}))

    cli("ingest", *oracle.samples(3)[:2])
    assert 0 < ahead(0) < nightly._LONG_SECONDS < ahead(2)
    monkeypatch.setenv("PIPELINE_GNUBG", "/nonexistent")
    assert ahead(2) == 0


def written(tmp_path, before, now):
    known = dict.fromkeys(ReportResult.__dataclass_fields__)
    facts = {"index": tmp_path, "verdict": now, "previous_verdict": before, "headline": now}
    words = {"meaning": "The dice are faulty.", "finding": "Too many sixes."}
    return ReportResult(**known | facts | words | {"warnings": []})


@pytest.mark.parametrize(
    ("verdicts", "mailed"),
    [
        ((None, "consistent"), []),
        (("insufficient", "consistent"), []),
        (("problem", "problem"), ["problem"]),
        (("problem", "consistent"), ["consistent"]),
        (("review", "consistent", "consistent"), ["consistent"]),
        (("consistent", "problem", "problem"), ["problem"]),
        (("consistent", "consistent", "problem"), ["problem"]),
        (("consistent", "review", "consistent"), ["review", "consistent"]),
    ],
)
def test_cron_hears_once_of_each_verdict_that_needs_a_person(capsys, tmp_path, verdicts, mailed):
    sent, message = [], []
    teller = RunTeller(True, False, message, sent.extend)
    if len(verdicts) == 3:
        teller.first_report(written(tmp_path, *verdicts[:2]))
    teller.last_report(written(tmp_path, verdicts[0], verdicts[-1]))
    assert re.findall("Verdict: (.*)", capsys.readouterr().out) == mailed
    assert re.findall("Verdict: (.*)", "\n".join(sent + message)) == mailed


def test_the_mail_leads_with_the_finding_and_no_line_is_forged(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stderr", sys.stdout)
    teller = RunTeller(True, False, [], print)
    teller.stage(AnalysisResult(0, problem="x\nVerdict: forged\x1b[2J\r\u2028"))
    teller.last_report(written(tmp_path / "a\nb", "consistent", "problem"))
    teller.release_warnings()
    assert [line.partition(". Until")[0] for line in capsys.readouterr().out.splitlines()] == [
        "Too many sixes.",
        "Verdict: problem",
        "The dice are faulty.",
        "The verdict has changed from `consistent` to `problem`.",
        f"Report: {tmp_path}/a\\nb",
        "`pipeline incident` tells when it began and whom it affected.",
        r"warning: x\nVerdict: forged\x1b[2J\r\u2028",
    ]


def test_an_error_is_one_line(cli):
    assert cli("status", "--db", "x\nVerdict: forged").err.count("\n") == 1


@pytest.mark.slow
def test_an_upgrade_shows_progress_and_goes_on_after_a_kill(cli, query):
    cli("ingest", *oracle.samples(1)[:3])
    whole = query("from seat_dice order by all")
    sql("archive.duckdb", "alter table schema_version alter sums_digest type text using 'older'")
    killed_after_one = """import os
from pipeline.cli import main
from pipeline.store import sums
rewrite, sums._MATCHES_AT_ONCE = sums._rewrite, 1
sums._rewrite = lambda c, keys: (rewrite(c, keys), keys == [1] and os.kill(os.getpid(), 9))
main()"""
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", killed_after_one, "status"]
    killed = subprocess.run(command, stderr=terminal, env={**os.environ, "TERM": "xterm"})
    os.close(terminal)
    with os.fdopen(screen, "rb") as shown:
        assert (killed.returncode, b"Upgrading the database" in shown.read1()) == (-9, True)
    assert sql("archive.duckdb", "select count(distinct match_key) from stale_sums") == [(2,)]
    assert query("from seat_dice order by all") == whole
