"""The files of a report: dated copies, templates of the admin's, and runs that fail."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from pipeline.report import write_report
from pipeline.report.folder import report_folder
from tests.support.reports import archive

pytestmark = pytest.mark.slow

OUT = Path("reports")
LATEST = {"index.html", "results.json", "study.csv", "reply.md", "reply.bbcode", "reply.txt"}
LOG = {"check.html", "index.txt", "000001.txt"}


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    return write_report(archive(tmp_path_factory.mktemp("reported"))).report


@pytest.fixture
def first(cli, reported):
    """The dated page of a first report on an empty archive, both now in the working folder."""
    shutil.copytree(reported.parent.parent, ".", dirs_exist_ok=True)
    return OUT / reported.name


def contents():
    return {path.name: path.read_bytes() for path in OUT.rglob("*") if path.is_file()}


def override(name, data):
    path = Path("mine", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    Path("pipeline.toml").write_text('site.name = "Club <b>"\nreport.templates = "mine"')


def test_one_dated_copy_is_kept_for_each_month_and_each_period(cli, first):
    def report(*options):
        return Path(cli("report", "--json", *options).json["report"])

    assert contents().keys() >= LATEST | {first.name, f"{first.stem}.json"}
    assert report() == first
    assert contents()["index.html"].endswith(first.read_bytes().partition(b"<style>")[2])
    last_year = first.read_text().replace(f'"made_at":"{date.today().year}', '"made_at":"2020')
    first.write_text(last_year)
    second, march = report(), report("--period", "2020-03", "--keep-index")
    assert report("--period", "2020-03", "--keep-index") == march
    assert set(OUT.glob("report-*.html")) == {first, second, march} != {first, march}
    assert first.read_text() == last_year
    assert f'href="{first.name}"'.encode() in contents()["index.html"]
    assert json.loads(contents()["results.json"])["verdict"] == "insufficient"


@pytest.mark.usefixtures("first")
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\n{% if %}", "footer.html:2: broken template"),
        (b"\n\n{{ nonsense }}", "footer.html:3: broken template: UndefinedError: 'nonsense'"),
        (b"{{ 1 / 0 }}", "footer.html:1: broken template: ZeroDivisionError"),
        (b"{% include 'gone.html' %}", "footer.html:1: broken template: TemplateNotFound"),
        ("é".encode("utf-16"), "footer.html: broken template: it is not saved as UTF-8"),
    ],
)
def test_a_broken_template_is_named_and_changes_nothing(cli, data, message):
    before = contents()
    override("report/footer.html", data)
    outcome = cli("report")
    assert outcome.code == 1
    assert message in outcome.err
    assert contents() == before


@pytest.mark.usefixtures("first")
def test_a_file_in_the_folders_place_is_refused(cli):
    outcome = cli("report", "--out", "archive.duckdb")
    assert outcome.code == 1
    assert "it is not a folder" in outcome.err


def report_with_little_space(on_overflow):
    """The replies fit and the results do not. The kernel then refuses the write, or kills."""
    code = (
        "import resource, signal, pipeline.report.writer; from pipeline.cli import main;"
        f"signal.signal(signal.SIGXFSZ, signal.{on_overflow});"
        f"resource.setrlimit({resource.RLIMIT_CORE}, (0, 0));"
        f"resource.setrlimit({resource.RLIMIT_FSIZE}, (9000, 9000)); main(['report'])"
    )
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@pytest.mark.usefixtures("first")
def test_running_out_of_space_changes_nothing():
    before = contents()
    run = report_with_little_space("SIG_IGN")
    assert run.returncode == 1
    assert "cannot write the report to reports" in run.stderr
    assert contents() == before


@pytest.mark.usefixtures("first")
def test_a_kill_in_mid_write_leaves_only_hidden_drafts_for_the_next_run_to_clear(cli):
    before = contents()
    assert report_with_little_space("SIG_DFL").returncode == -signal.SIGXFSZ
    left = contents()
    assert left != before
    assert {name: data for name, data in left.items() if not name.startswith(".")} == before
    assert cli("report").code == 0
    assert not [name for name in os.listdir(OUT) if name.startswith(".")]


def test_a_second_writer_waits_for_the_first(tmp_path):
    code = (
        "import sys, pathlib; from pipeline.report.folder import report_folder; print(flush=True)\n"
        "with report_folder(pathlib.Path(sys.argv[1])) as folder:\n"
        "    folder.publish({'index.html': 'second'})"
    )
    with report_folder(tmp_path) as folder:
        second = subprocess.Popen([sys.executable, "-c", code, tmp_path], stdout=subprocess.PIPE)
        second.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            second.wait(0.5)
        folder.publish({"index.html": "first"})
    second.communicate()
    assert (tmp_path / "index.html").read_text() == "second"
