"""From `pipeline init` to a published report, by the lines that it prints."""

import json
import os
import pty
import re
import shutil
import subprocess
import tomllib
from datetime import datetime, timedelta

import pytest

from pipeline.setup import checks
from tests.support.generator import generate, write_matches
from tests.support.processes import PIPELINE


def crontab(printed):
    return re.findall(r"^\d+ \d+ \* \* \*  (.*)", printed, re.MULTILINE)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("rsync"), reason="rsync is not installed")
def test_the_printed_lines_work_in_silence_in_an_empty_environment(cli, gnubg, tmp_path):
    (match,) = generate(1, seed=1, lengths=(1,))
    match.header = match.header.model_copy(update={"started_at": datetime.now() - timedelta(1)})
    write_matches(tmp_path / "Zoë's $exports", [match])
    site, web = tmp_path / '100% "fair"', tmp_path / "www"
    done = cli(
        "init", site, "--exports", "Zoë's $exports", "--name", 'A "B" \\', "--copy-to", "www"
    )
    assert done.code == 0, done.err
    (web / "players").mkdir()
    for name in ("forum.html", "players/withdrawn.html", "report-withdrawn.json"):
        (web / name).touch()
    run, copy, backup = crontab(done.out)

    def as_cron(line):
        assert not re.search(r"(?<!\\)%", line)
        command = ["/bin/sh", "-c", line.replace(r"\%", "%")]
        ended = subprocess.run(command, cwd="/", env={}, capture_output=True, text=True)
        return ended.returncode, ended.stdout + ended.stderr

    assert (as_cron(copy), len(os.listdir(web))) == ((1, ""), 3)
    assert [as_cron(line) for line in (run, copy, backup)] == [(0, "")] * 3
    assert set(os.listdir(web)) == {"forum.html", *os.listdir(site / "reports")}
    assert not (web / "players/withdrawn.html").exists()
    results = json.loads((web / "results.json").read_text())
    assert (results["site"], results["data"]["analysed"]) == ('A "B" \\', 1)
    assert (site / "backup/archive.duckdb").exists()


def test_nothing_is_overwritten(cli, tmp_path):
    (tmp_path / "in").mkdir()
    first = cli("init", "--exports", "in")
    written = (tmp_path / "pipeline.toml").read_bytes()
    assert cli("init", "--exports", "in", "--name", "Another").code == 1
    assert crontab(cli("init").out) == crontab(first.out) != []
    assert (tmp_path / "pipeline.toml").read_bytes() == written


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ((), 2, "--exports"),
        (("--exports", "nowhere"), 1, "nowhere"),
        (("--exports", "in", "--out", "."), 1, "published with the settings"),
        (("--exports", "in", "--out", "in"), 1, "published with the exports"),
        (("--exports", "in", "--backup", "reports/copy"), 1, "published with the backup"),
        (("--exports", "in", "--copy-to", "www"), 1, "replace or delete"),
        (("--exports", "in", "--copy-to", "reports/www"), 1, "within the report's"),
        (("--exports", "in", "--out", "www"), 1, "would replace"),
        (("--exports", "in", "--url", "ftp://example.org"), 1, "report_url"),
        (("--exports", "in", "--backup", "a\nb"), 1, "control character"),
    ],
)
def test_what_would_fail_leak_or_delete_is_refused_first(cli, tmp_path, options, code, cause):
    for folder in ("in", "www/forum"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "www/index.html").touch()
    done = cli("init", *options)
    assert (done.code, cause in done.err) == (code, True), done.err
    assert sorted(os.listdir(tmp_path)) == ["in", "www"]


@pytest.mark.parametrize(("sendmail", "mark"), [("/bin/true", "ok"), ("/nonexistent", "TO DO")])
def test_it_checks_for_mail_and_the_engine(cli, tmp_path, monkeypatch, sendmail, mark):
    monkeypatch.setattr(checks, "SENDMAIL", sendmail)
    (tmp_path / "in").mkdir()
    marks = re.findall(r"^(ok|TO DO) +(\w+)", cli("init", "--exports", "in").out, re.MULTILINE)
    assert {(mark, "Mail"), ("TO DO", "Engine"), ("TO DO", "Exports")} <= set(marks)


@pytest.mark.slow
def test_on_a_terminal_it_asks(tmp_path):
    (tmp_path / "in").mkdir()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"My Club\nin\n\nhttps://example.org/dice/\nweb:/var/www/dice\n\n")
    asking = subprocess.run([*PIPELINE, "init"], cwd=tmp_path, stdin=terminal, timeout=120)
    os.close(terminal)
    os.close(keyboard)
    written = tomllib.loads((tmp_path / "pipeline.toml").read_text())
    assert asking.returncode == 0
    assert written["site"] == {"name": "My Club", "report_url": "https://example.org/dice/"}
    assert written["ingest"]["exports"] == [str(tmp_path / "in")]
    assert written["report"]["out"] == str(tmp_path / "reports")
