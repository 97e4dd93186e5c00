"""check.html in real Chromium, on a phone: from a server on loopback, and from disk."""

import gzip
import hashlib
import os
import random
import shutil
import subprocess
import threading
import zipfile
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from scipy.stats import binom, hypergeom

from pipeline.dice_log.append import append_to_log
from pipeline.dice_log.recount import Scope
from pipeline.own_files import read_own_files
from pipeline.report.folder import report_folder
from pipeline.report.log_update import AuditedDice, check_page, publish_log
from pipeline.settings import Settings
from tests.support.browser import browser  # noqa: F401
from tests.support.logged import CASES, ONE, STORED, entry, logged_report
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

READ = """async () => Promise.all([...document.getElementById("files").files].map((file) =>
  readMatches(file).then((matches) => matches.map((match) => [match.day, match.games.map((game) =>
    [game.number, [...game.dice].map((roll) => roll.charCodeAt(0))])]), () => null)))"""


@pytest.fixture
def out(tmp_path_factory, tmp_path):
    made = logged_report(tmp_path_factory.getbasetemp())
    shutil.copytree(made.db.with_name("mine"), tmp_path / "mine")
    return shutil.copytree(made.report.out, tmp_path / "reports")


@pytest.fixture(scope="module")
def phone(browser):  # noqa: F811
    page = browser.new_page(viewport={"width": 320, "height": 640})
    page.add_init_script("delete Crypto.prototype.subtle")  # As on plain http.
    return page


@pytest.fixture
def page(phone, out):
    """Served from `out`. Its `asked` are the server's requests since, and it may make no others."""
    asked, requests, errors = [], [], []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(f"{self.command} {self.path}")

        def end_headers(self):  # It would call a file that changed within a second unchanged.
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=out)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        phone.goto(f"http://127.0.0.1:{server.server_port}/check.html")
        asked.clear()
        listeners = {
            "request": lambda r: requests.append(r),
            "pageerror": lambda e: errors.append(e),
        }
        for event, listener in listeners.items():
            phone.on(event, listener)
        phone.asked = asked
        yield phone
        for event, listener in listeners.items():
            phone.remove_listener(event, listener)
        server.shutdown()
    assert (errors, len(requests)) == ([], len(asked))


def answer(page, *files):
    page.set_input_files("#files", files)
    return page.locator("#result .answer").inner_text()


def test_the_page_says_of_each_file_what_the_command_says(page, out, cli):
    files = sorted(Path("mine").iterdir())
    said = cli("check", out, *files).out
    assert answer(page, *files) in said
    rows = page.locator("#result li").evaluate_all(
        "(rows) => rows.map((r) => [r.className, r.firstChild.textContent, r.lastChild.data])"
    )
    assert len(rows) == 2 * len(CASES)
    for status, name, sentence in rows:
        assert status == CASES[Path(name).stem][1]["status"], name
        assert status == "same" or f"{name}: {sentence}" in said
    page.locator("#result summary").click()
    page.add_style_tag(content="html { font-size: 200% }")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_it_fetches_only_the_parts_that_it_needs_and_asks_before_many(page, out):
    others = [f"2024-{month:02}-{day:02} 31" for month in range(1, 8) for day in (1, 2)]
    for count in range(1, len(others) + 1):
        append_to_log(out / "log", [*map(entry, STORED), *others[:count]], date.today())
    mine = out.with_name("mine")
    assert answer(page, mine / "another time zone.sgf", mine / "undated.mat") == (
        "2 of your 2 matches are in the audit, with the same dice."
    )
    assert page.asked == ["GET /log/index.txt", "GET /log/000002.txt"]
    assert answer(page, mine / "never stored.sgf").startswith("0 of your 1")
    assert (len(page.asked), page.locator("#result .problem").count()) == (3, 0)
    page.locator("#result button").click()
    page.locator("#result .problem").wait_for()
    assert len(page.asked) == 3 + len(others)


def test_of_a_busy_day_it_fetches_one_part_and_any_that_may_withdraw_the_match(page, out):
    chance, settings = random.Random(0), Settings().override("report", out=out)
    codes = [f"{high}{low}" for high in range(1, 7) for low in range(1, high + 1)]
    day = [f"2025-04-10 {' '.join(chance.choices(codes, k=200))}" for _ in range(500)]
    scope = Scope(start=None, until=None, repeated_games=[], unopened_games=[])
    shutil.rmtree(out / "log")
    for entries, parts, status in (([*day, entry(ONE)], 1, "same"), (day, 6, "withdrawn")):
        with report_folder(out) as folder:
            log = publish_log(folder, AuditedDice(entries, scope))
            folder.publish(check_page(settings, folder, log, keep_index=False))
        page.reload()
        before = len(page.asked)
        answer(page, out.with_name("mine") / "another time zone.sgf")
        assert page.locator("#result li").get_attribute("class") == status
        assert (log.parts > 4, len(page.asked) - before) == (True, 1 + parts)


def test_it_opens_zip_and_gzip_files(page, out, monkeypatch):
    monkeypatch.chdir(out.parent)
    mine = out.with_name("mine")
    with zipfile.ZipFile("all.zip", "w") as packed:
        packed.write(mine / "as it is.sgf", "März/a.sgf", zipfile.ZIP_DEFLATED)
        packed.write(mine / "first roll.mat", "b.mat")
        packed.writestr("__MACOSX/._b.mat", b"\0")
        packed.writestr("bomb.mat", bytes(33 * 2**20), zipfile.ZIP_DEFLATED, 1)
    Path("c.mat.gz").write_bytes(gzip.compress((mine / "twin 1.mat").read_bytes()))
    Path("cut.zip").write_bytes(Path("all.zip").read_bytes()[:500])
    assert answer(page, "all.zip", "c.mat.gz", "cut.zip").startswith("2 of your 3 matches")
    assert page.locator("#result .differs bdi").inner_text() == "all.zip/b.mat"
    assert page.locator("#result .unreadable").count() == 2


def rewrite_part(part):
    """As a cheat would, with its new hash in the index."""
    before, index = hashlib.sha256(part.read_bytes()).hexdigest(), part.with_name("index.txt")
    part.write_text(part.read_text().replace(" 21 ", " 31 ", 1))
    after = hashlib.sha256(part.read_bytes()).hexdigest()
    index.write_text(index.read_text().replace(before, after))


def test_a_changed_index_is_noticed(page, out):
    rewrite_part(out / "log/000001.txt")
    assert "index.txt was changed" in answer(page, out.with_name("mine") / "as it is.sgf")


def test_a_changed_part_is_noticed(page, out):
    part = out / "log/000002.txt"
    part.write_text(part.read_text().replace(" 66 ", " 65 ", 1))
    assert "000002.txt does not have the hash" in answer(
        page, out.with_name("mine") / "as it is.sgf"
    )
    for size in (0, 55, 56, 64, 1000):
        digest = page.evaluate(f"sha256(new Uint8Array({size}).fill(97))")
        assert digest == hashlib.sha256(b"a" * size).hexdigest()


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_commands_for_checking_by_hand_work(page, out, cli):
    download, verify, *_ = page.locator("pre").all_inner_texts()
    script = f"{download}\n{verify}".replace("ADDRESS", page.url.rpartition("/")[0])
    done = subprocess.run(
        ["sh", "-ec", script], capture_output=True, env={"PATH": os.environ["PATH"]}
    )
    assert (done.returncode, done.stdout.split()[1:]) == (0, [b"000002.txt"])
    assert cli("check", "copy").code == 0
    rewrite_part(Path("copy/log/000001.txt"))
    done = subprocess.run(["sh", "-c", verify], capture_output=True, cwd="copy/log")
    assert done.stdout.startswith(b"000002.txt: BROKEN")
    page.asked.clear()


def test_from_disk_it_asks_for_the_folder(phone, out):
    phone.goto((out / "check.html").as_uri())
    hostile = out / "<img src=x>.mat"
    hostile.write_bytes(b"\xff\x00")
    assert "folder" in answer(phone, out.with_name("mine") / "as it is.mat", hostile)
    phone.set_input_files("#folder", out / "log")
    assert phone.locator("#result .answer.review").inner_text().startswith("1 of your 1 match is")
    assert phone.locator("#result .unreadable bdi").inner_text() == hostile.name


def assert_read_alike(page, files):
    page.set_input_files("#files", files)
    for file, found in zip(files, page.evaluate(READ), strict=True):
        ours = [each.match for each in read_own_files([file]) if each.match]
        expected = [
            [match.day and str(match.day), [[game.number, list(game.dice)] for game in match.games]]
            for match in ours
        ]
        assert found == expected, file
    page.locator("#result .answer").wait_for()


def test_the_reader_agrees_with_the_parsers_on_quirks_and_encodings(page, out):
    text = "".join(
        (out.with_name("mine") / f"{name}.mat").read_text() for name in ("undated", "twin 1")
    )
    for encoding in ("utf-16", "utf-8-sig"):
        (out / f"{encoding}.saved").write_text(text, encoding, newline="\r\n")
    assert_read_alike(page, [*ROOT.glob("tests/parsers/quirks/*"), *out.glob("*.saved")])


def test_the_reader_agrees_with_the_parsers_on_real_files(page, real_matches):
    listed = (real_matches / "expected.tsv").read_text().splitlines()[1:]
    assert_read_alike(page, [real_matches / line.split("\t")[0] for line in listed])
    exported = sorted(real_matches.glob("same-match/*-ply*"))
    assert_read_alike(page, exported)
    assert answer(page, *exported).startswith("0 of your 2 matches")


@pytest.mark.parametrize(
    ("numbers", "chance", "tone"),
    [
        (("901", "5,600", "983", "5 580"), hypergeom.cdf(901, 11180, 1884, 5600), "consistent"),
        (("2", "80", "", ""), binom.cdf(2, 80, 1 / 6), "review"),
        (("1.200", "5.600", "", ""), binom.sf(1199, 5600, 1 / 6), "problem"),
    ],
)
def test_a_tally(phone, out, numbers, chance, tone):
    phone.goto((out / "check.html").as_uri())
    for field, value in zip(phone.locator("#tally input").all(), numbers, strict=True):
        field.fill(value)
    phone.locator("#tally button").click()
    one_in = f"{float(f'{0.5 / chance:.2g}'):,.0f}" if chance > 1e-6 else "a million"
    assert phone.locator(f"#tally .{tone}").inner_text().endswith(f" tally in {one_in}.")
