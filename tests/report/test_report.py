"""What the report says, from match files to the written page."""

import csv
import re
from collections import Counter
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from pipeline.engine.analysis import analyse
from pipeline.settings import Acknowledgement, GroupMember
from tests.support.generator import generate, reused_seed
from tests.support.reports import (
    FAVOURED,
    ODD_NAMES,
    REJECTED,
    SYNTHETIC,
    archive,
    loaded_report,
    written,
)

pytestmark = pytest.mark.slow

SECTIONS = ["verdict", "players", "questions", "feels", "study", "props", "data"]


@pytest.fixture
def loaded(tmp_path_factory):
    return loaded_report(tmp_path_factory.getbasetemp())


def assert_reads_well(report, headline):
    assert re.findall(r'<section id="(\w+)"', report.page) == SECTIONS
    assert headline in report.text[:200]
    assert not re.findall(r"\b(?:nan|NaN|inf|None(?! of))\b|proved fair|\{[{%]", report.text)
    assert not re.findall(r"[a-z]{2}\.[A-Z][a-z]+ ", report.text), "a sentence runs into the next"


def test_a_problem_leads_with_the_favoured_player(loaded):
    assert_reads_well(loaded, "Dice problem found")
    verdict = loaded.text.partition("Find your name")[0]
    assert re.search(rf"{re.escape(FAVOURED)}'s doubles came too often [^.]*March 2025", verdict)


def test_names_stay_text(loaded):
    assert FAVOURED not in loaded.page
    assert all(name in loaded.text for name in ODD_NAMES)
    assert set(ODD_NAMES) <= {player["name"] for player in loaded.results["players"]}


def test_no_folder_of_this_machine_is_published(loaded):
    assert loaded.results["data"]["files"]["rejected"] == 1
    for path in loaded.settings.report.out.rglob("*.*"):
        text = path.read_text("utf-8", "replace")
        assert str(loaded.settings.db.parent) not in text
        assert REJECTED not in text


def test_all_twenty_figures_are_drawn_with_text_alternatives_and_their_own_ids(loaded):
    figures = re.findall(r"Figure (\d+)\w?</span>[^<]*</figcaption>\s*<svg", loaded.page)
    assert set(map(int, figures)) == set(range(1, 21))
    assert all(
        'role="img"' in tag and "aria-label" in tag for tag in re.findall("<svg[^>]*>", loaded.page)
    )
    ids = Counter(re.findall(r' id="([^"]+)"', loaded.page))
    assert max(ids.values()) == 1
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', loaded.page)) <= set(ids)


def test_the_csv_holds_the_studys_table(loaded):
    def table(path):
        with path.open() as file:
            return [
                [cell if cell.isalpha() else float(cell) for cell in row[:7]]
                for row in list(csv.reader(file))[1:]
            ]

    assert table(loaded.settings.report.out / "study.csv") == table(SYNTHETIC)


def test_anonymise_leaves_no_name_in_anything_written(tmp_path):
    names = ["Wilhelmina", "山田太郎", "Xu"]
    (tmp_path / REJECTED).write_text("(;FF[4]GM[6]PW[Zebedee]PB[Quentin];W[Zebedee")
    disputes = tmp_path / "ottoline.toml"
    disputes.write_text(
        '[[dispute]]\ntitle = "Wilhelmina v Xu"\nposition = "4NvBADHMbuApAA"\nkind = "take"\n'
        'sides = ["Wilhelmina", "Xu"]\n[[dispute]]\ntitle = "Zebedee"\nposition = "Quentin"'
    )
    matches = generate(2, 1, reused_seed(1), players=names, lengths=[1])
    reason = "WILHELMINA, 山田太郎 and Xu (once Barnaby) replayed quentin.mat"
    review = Acknowledgement(review="replays", reason=reason, until=date(2030, 1, 1))
    settings = (
        archive(tmp_path, matches, [tmp_path / REJECTED])
        .override("report", anonymise=True, disputes=disputes)
        .override("players", aliases={"Wilhelmina": ["Barnaby"]}, shared=["Gone away"])
        .override("audit", acknowledged=[review], group=[GroupMember(name="Xu")])
    )
    report = written(settings)
    assert "(withheld), (withheld) and (withheld) (once (withheld)) replayed" in report.text
    assert "Player 1" in report.text
    secrets = "|".join([*names, "Barnaby", "Gone away", "Zebedee", "Quentin", "ottoline"])
    for path in settings.report.out.rglob("*.*"):
        text = "" if path.suffix == ".png" else path.read_text("utf-8", "replace")
        assert not re.findall(rf"(?i)\b(?:{secrets})\b", text), path


def test_a_period_narrows_the_description_but_not_the_verdict(tmp_path):
    matches = generate(9, lengths=[1])  # Ten days apart, from 1 January.
    by_month = {m: [x for x in matches if x.header.started_at.month == m] for m in (1, 2)}

    def rolls(some):
        return [(t, g) for m in some for g in m.games for t in g.turns if t.kind == "roll"]

    report = written(archive(tmp_path, matches).override("report", period="2025-02"))
    assert report.results["rolls"] == len(rolls(by_month[1] + by_month[2]))
    assert f"In February 2025, {len(rolls(by_month[2]))} rolls were added" in report.text
    assert "cover all matches up to 28 February 2025" in report.text
    seated = Counter(name for match in by_month[2] for name in match.header.players)
    assert {row["name"]: row["matches"] for row in report.results["players"]} == seated
    lost = [t for t, game in rolls(by_month[2]) if t.seat != game.winner and not t.is_opening]
    last = [game.turns[-1] for m in by_month[2] for game in m.games if game.ending == "borne off"]
    for key, turns in (("losers", lost), ("last_rolls", last)):
        expected = {"rolls": len(turns), "doubles": sum(t.high == t.low for t in turns)}
        assert report.results["hindsight"][key] == expected


def test_the_order_of_ingestion_changes_nothing_but_a_match_does(tmp_path):
    matches = generate(3, lengths=[1])
    archive(tmp_path / "b", matches[2:])
    one, other = (
        written(archive(tmp_path / "a", matches)),
        written(archive(tmp_path / "b", matches[:2])),
    )
    fewer = written(one.settings, until=date(2025, 2, 15))
    assert one.results["data"]["fingerprint"] == other.results["data"]["fingerprint"]
    assert one.results["data"]["fingerprint"] != fewer.results["data"]["fingerprint"]
    assert re.findall("<svg.*?</svg>", one.page) == re.findall("<svg.*?</svg>", other.page)


def test_an_empty_archive(tmp_path):
    report = written(archive(tmp_path))
    assert_reads_well(report, "Not enough data")


def test_a_replay_in_undated_matches(tmp_path):
    report = written(archive(tmp_path, generate(2, 1, reused_seed(1), lengths=[1], start=None)))
    assert_reads_well(report, "Needs review")
    assert "On unknown dates" in report.text


@pytest.mark.usefixtures("gnubg")
def test_two_analysed_matches_show_each_pr_with_its_depth(cli, query, tmp_path):
    settings = archive(tmp_path, generate(2, lengths=[1], players=["ann", "bob"]))
    analyse(settings.override("analysis", jobs=1))
    report = written(settings)
    assert_reads_well(report, "Not enough data")
    rows = query("select pr, decisions from match_players where player = 'ann'")
    pr = np.average([row["pr"] for row in rows], weights=[row["decisions"] for row in rows])
    assert re.search(rf"ann ?2 won \d ?{pr:.1f} 0-ply", report.text)


@pytest.mark.usefixtures("with_study_figures")
@pytest.mark.parametrize("rows", [1, 5000])
def test_a_table_of_results_alone_of_any_size(tmp_path, rows):
    random = np.random.default_rng(0)
    lines = [SYNTHETIC.read_text().splitlines()[0]]
    for length, gap, low, high, noise in zip(
        random.integers(1, 26, rows),
        random.uniform(1, 9, rows),
        *random.normal(size=(3, rows)),
        strict=True,
    ):
        won = low - high + noise / 2 > 0
        lines.append(f"{length},3,{3 + gap:.2f},{low:.2f},{high:.2f},{won},{won == (low > high)}")
    Path(tmp_path / "results.csv").write_text("\n".join(lines))
    report = written(archive(tmp_path, files=[tmp_path / "results.csv"]))
    assert_reads_well(report, "Not enough data")
    assert f"The table of results: {rows:,} studied" in report.text
    assert ("Binned" in report.text) == ("most played lengths" in report.text) == (rows > 1)
    assert len(report.page) < 700_000
