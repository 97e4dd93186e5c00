"""The conclusion whichever way the results fall, the control, and whose matches are studied."""

import itertools
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pipeline.render.replies import render_reply
from pipeline.settings import Settings, load_settings
from pipeline.stats.study.results import DiceTest, DominantPlayer, LesserFindings
from pipeline.stats.study.words.answer import study_answer
from pipeline.stats.study.words.conclusion import conclusion
from tests.stats.study.test_study import SYNTHETIC, study_of
from tests.support.dice_archive import give_luck, sql, store
from tests.support.generator import better_of_two, generate, only_when
from tests.support.golden import page_text
from tests.support.reports import written

NO_SIGN = {"e_value": 1, "outcome": "no sign", "could_hide": 0.004}


def with_luck(mean, n=317, sd=2.033):
    """The invented table, with exactly this mean and standard deviation of high-PR luck."""
    table = pd.read_csv(SYNTHETIC)
    table = table.iloc[np.arange(n) % len(table)]
    luck = table.high_pr_luck
    return study_of(table.assign(high_pr_luck=mean + sd * (luck - luck.mean()) / luck.std()))


def test_the_conclusion_follows_the_result(golden):
    cases = [(0.463, 317), (0.28, 317), (0.15, 3000), (0, 317), (0.2, 317), (0, 100), (1.5, 100)]
    studies = {(mean, n): with_luck(mean, n) for mean, n in [*cases, (-0.5, 317)]}
    for (mean, n), study in studies.items():
        assert f"{mean:+z.3f} a match" in study.conclusion
        assert f"{n:,} matches" in study.conclusion
    texts = {f"{mean} over {n}": conclusion(study)[0] for (mean, n), study in studies.items()}
    golden("study/headlines", texts)


def test_the_published_effect_takes_194_matches():
    found = with_luck(0.463).headline
    # 0.463 ± 2.5915 × 2.033 / √317
    assert (found.low, found.high) == pytest.approx((0.1671, 0.7589), abs=1e-4)
    assert found.matches_needed == 194
    assert with_luck(0, 194).headline.power == pytest.approx(0.8, abs=0.002)
    assert [with_luck(0, n).headline.large_enough for n in (193, 194)] == [False, True]
    assert not with_luck(0, 5, sd=0.01).headline.large_enough


def test_a_trend_the_other_way_is_not_the_studys_finding():
    table = pd.read_csv(SYNTHETIC)
    skill = (table.high_pr - table.low_pr) * table.match_length
    up, down = (
        study_of(table.assign(low_pr_luck=table.low_pr_luck + sign * skill / 10))
        for sign in (1, -1)
    )
    assert up.tests[7].significant
    assert "luck follows the skill gap" in up.conclusion.partition("Not confirmed:")[2]
    assert "luck follows the skill gap" in down.conclusion.partition("Not confirmed:")[0]


def test_the_audit_has_the_last_word_and_nothing_explains_its_alarm_away(golden):
    study, texts = with_luck(0.463), {}
    for cause, status, verdict, more in (
        (None, "ok", "consistent", {}),
        (None, "ok", "insufficient", {"outcome": "too early", "rolls": 78}),
        (None, "ok", "problem", {}),
        (None, "review", "review", {}),
        (None, "problem", "problem", {}),
        (None, "explained", "consistent", {}),
        (None, "acknowledged", "consistent", {}),
        (None, "not run", "consistent", {}),
        ("hindsight", "ok", "consistent", {"is_unusual": True}),
        ("beforehand", "ok", "consistent", {}),
        ("hindsight", "problem", "problem", {"explained_by": "player-3"}),
    ):
        changes = {
            "headline": study.headline.model_copy(update={"cause": cause}),
            "dice_test": DiceTest(status=status, verdict=verdict, **NO_SIGN | more),
        }
        title = f"cause {cause}, test {status}, verdict {verdict} {more or ''}".strip()
        texts[title] = conclusion(study.model_copy(update=changes))[-1]
    golden("study/on-the-dice", texts)


@pytest.mark.slow
def test_dice_that_help_the_worse_player_are_not_explained_away(cli, tmp_path):
    dice = only_when(lambda s: s.player.startswith("weak"), better_of_two(1))
    pairs = [(f"weak{number}", f"good{number}") for number in range(60)]
    matches = [generate(1, n, dice, players=pair, lengths=[1])[0] for n, pair in enumerate(pairs)]
    db = store(tmp_path, matches)
    give_luck(db)
    sql(
        db,
        """update turns set move_error = if(name like 'weak%', 0.1, 0.01)
           from seats where kind = 'roll' and (turns.match_key, turns.seat)
                                            = (seats.match_key, seats.seat);
           update stored_games set plies = 0""",
    )
    (study,) = cli("stats", "--json").json["studies"]
    assert study["dice_test"]["status"] == "problem"
    assert "fair dice" not in study["conclusion"].lower()


def test_no_reply_is_over_150_words():
    study = with_luck(0.463, 100)
    player = DominantPlayer(name="Ann", matches=100, share=1)
    variants = [
        study.model_copy(
            update={
                "source": source,
                "dominant_player": player if source == "logged" else None,
                "headline": study.headline.model_copy(update={"recurs": recurs, "cause": cause}),
                "lesser_findings": LesserFindings(luckier_wins=True, single_games_differ=False),
                "dice_test": DiceTest(
                    status=status, verdict=verdict, **NO_SIGN, has_luck=verdict != "consistent"
                ),
            }
        )
        for source, recurs, cause, status, verdict in itertools.product(
            ("logged", "results"),
            (True, False),
            (None, "opening", "beforehand", "hindsight"),
            ("ok", "explained", "not run", "review", "acknowledged", "problem"),
            ("consistent", "insufficient", "review", "problem"),
        )
    ]
    longest = max(variants, key=lambda each: len(each.conclusion.split()))
    settings = Settings().override("site", report_url="https://example.org/dice/")
    reply = render_reply(
        "study",
        settings,
        "markdown",
        "#study",
        answer=study_answer(longest, players=["Ann"]),
        url=study.url,
    ).text
    assert len(reply.split()) <= 150
    assert "<https://example.org/dice/#study>" in reply
    assert f"<{study.url}>" in reply


@pytest.mark.slow
def test_a_results_table_says_that_it_cannot_be_split(cli, query):
    cli("ingest", SYNTHETIC)
    (study,) = cli("stats", "--json").json["studies"]
    assert study["quantities"]["high_pr_luck_parts"] is None
    assert study["quantities"]["luck_and_skill"] is None
    assert cli("stats", "--format", "plain").out.startswith(study["conclusion"])
    assert query("select count(high_pr_hindsight_luck) as n from match_luck") == [{"n": 0}]


@pytest.fixture(scope="module")
def eight_matches(tmp_path_factory):
    """Zebedee is in three, under two spellings. Nobody else is in more than one."""
    db = store(tmp_path_factory.mktemp("whose"), generate(8, lengths=[1]))
    give_luck(db)
    sql(
        db,
        """update turns set move_error = 0.01 + seat * (match_key + 1) / 100 where kind = 'roll';
           update stored_games set plies = 0, engine = 'GNU Backgammon 1.07';
           update seats set name = 'p' || place || seat
           from (select match_key as key, row_number() over (order by match_key) as place
                 from stored_matches) where key = match_key;
           update seats set name = 'Zebedee' where name in ('p10', 'p21');
           update seats set name = 'zeb' where name = 'p30';
           update seats set name = 'Deleted player' where name in ('p40', 'p50', 'p60', 'p70')""",
    )
    return db


@pytest.fixture
def configure(cli, eight_matches):
    shutil.copy(eight_matches, "archive.duckdb")

    def write(*lines):
        Path("pipeline.toml").write_text("\n".join(["players.aliases.Zebedee = ['zeb']", *lines]))

    return write


@pytest.mark.slow
def test_a_player_in_over_a_quarter_of_the_matches_is_pointed_out(cli, configure):
    assert cli("stats", "--json").json["studies"][0]["dominant_player"] is None
    configure()
    (study,) = cli("stats", "--json").json["studies"]
    assert study["dominant_player"] == {"name": "Zebedee", "matches": 3, "share": 3 / 8}
    assert "Zebedee" in cli("stats").out
    assert "Zebedee" not in cli("stats", "--reply").out


@pytest.mark.parametrize("setting", ["report.anonymise = true", "players.private = ['zeb']"])
@pytest.mark.slow
def test_a_withheld_name_shows_nowhere(cli, configure, setting):
    configure(setting)
    for options in ([], ["--player", "zeb", "--json"]):
        outcome = cli("stats", *options)
        assert outcome.code == 0
        assert "zeb" not in outcome.out.lower()


@pytest.mark.slow
def test_players_narrow_the_study(cli, configure):
    configure()
    cli("ingest", SYNTHETIC)

    def sizes(*options):
        return [study["n"] for study in cli("stats", "--json", *options).json["studies"]]

    assert sizes("--player", "zeb", "--player", "p81") == [4]
    assert sizes("--player", "Zebedee", "--without", "p11") == [2]
    assert sizes("--without", "Zebedee", "--without", "Deleted player") == [1]
    assert "Did you mean" in cli("stats", "--without", "Zebede").err
    assert "both --player and --without" in cli("stats", "--player", "zeb", "--without", "zeb").err


@pytest.mark.slow
def test_the_control_stands_between_this_archive_and_the_published(cli, configure):
    cli("ingest", SYNTHETIC, "--db", "other.duckdb")
    (alone,) = cli("stats", "--json", "--db", "other.duckdb").json["studies"]
    options = "--control", "other.duckdb", "--player", "zeb"
    (study,) = cli("stats", "--json", *options).json["studies"]
    assert (study["n"], study["control"]["tests"]) == (1, alone["tests"])
    rows = [line.split() for line in cli("stats", *options).out.splitlines()]
    assert ["This", "archive", "Control", "Published"] in rows
    assert ["Better", "player", "won"] in [row[:3] for row in rows if "55.5%" in row[4:5]]


@pytest.mark.slow
def test_a_control_that_cannot_be_read_stops_only_the_flag(cli, configure):
    Path("damaged.duckdb").write_bytes(Path("archive.duckdb").read_bytes()[:5000])
    for name in ("missing.duckdb", "damaged.duckdb"):
        configure(f"study.control = '{name}'")
        outcome = cli("stats", "--json")
        assert outcome.json["studies"][0]["control"] is None
        assert name in outcome.err
        assert name not in outcome.out
        refusal = cli("stats", "--control", name)
        assert refusal.code == 1
        assert "control" in refusal.err
        assert "backup" not in refusal.err
    assert not Path("missing.duckdb").exists()


@pytest.mark.slow
def test_the_report_is_written_while_the_control_is_locked(cli, configure, monkeypatch):
    configure("study.control = 'bots.duckdb'", "report.pages = false")
    shutil.copy("archive.duckdb", "bots.duckdb")
    monkeypatch.setattr("pipeline.store.connection._READER_PATIENCE_SECONDS", 0.1)
    hold = "import duckdb; held = duckdb.connect('bots.duckdb'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as holder:
        holder.stdout.readline()
        outcome = cli("report", "--period", "1999")  # An empty period has no figures to draw.
        holder.communicate(b"\n")
    assert outcome.code == 0
    assert "bots.duckdb is held" in outcome.err
    assert "control archive could not be read" in Path("reports/index.html").read_text()


@pytest.mark.slow
def test_the_report_leads_with_the_conclusion_and_folds_the_rest(configure, golden):
    configure("study.control = 'archive.duckdb'", "report.anonymise = true")
    newer = "engine = 'GNU Backgammon 1.08' where match_key = (select max(match_key) from seats)"
    sql("archive.duckdb", f"update stored_games set {newer}")
    report = written(load_settings())
    (study,) = report.results["studies"]
    unfolded = report.page.partition('id="study-conclusion">')[2].partition("<details")[0]
    shown = " ".join(unfolded.replace("<p>", "").replace("</p>", "").split()).replace("−", "-")
    assert shown == f'{study["conclusion"]} <a href="{study["url"]}">Read the study</a>. </div>'
    assert "7 matches by GNU Backgammon 1.07, 1 match by GNU Backgammon 1.08" in report.text
    golden("study/control", {"index.html": page_text(report.page, "study").partition("▸ How")[0]})
    assert "Zebedee" not in report.page + str(report.results)
    table = pd.read_csv("reports/study.csv")
    parts = table.filter(regex="opening|beforehand|hindsight")
    assert parts.shape == (8, 3)
    assert list(parts.sum(axis=1, skipna=False)) == pytest.approx(list(table.high_pr_luck))


@pytest.mark.slow
def test_reading_in_parts_changes_nothing(cli, configure, monkeypatch):
    configure()
    cli("ingest", SYNTHETIC)
    sql("archive.duckdb", "update stored_games set plies = null where match_key = 2")
    whole = cli("stats", "--json").json
    monkeypatch.setattr("pipeline.stats.study.table._AT_ONCE", 1)
    assert cli("stats", "--json").json == whole
