"""The five answers, the days that a headline covers, and what the front page may name."""

import re
from datetime import date, timedelta
from pathlib import Path

import pytest

from pipeline.period import resolve_period
from pipeline.report.gather import read_content, report_settings
from pipeline.settings import Settings
from pipeline.stats.audit import outcomes
from pipeline.stats.audit.evidence import SiteTest
from pipeline.stats.audit.measures import plain_measure
from pipeline.stats.audit.words.verdict import audit_answer
from tests.support import generator as g
from tests.support.dice_archive import audit_of, sql, store
from tests.support.golden import page_text
from tests.support.stories import open_story

pytestmark = pytest.mark.slow

DB = Path("archive.duckdb")


@pytest.fixture
def story(cli, tmp_path_factory):
    return lambda name, settings="": open_story(
        tmp_path_factory, name, f"report.pages = false\n{settings}"
    )


def by_name(audit):
    return {question.name: question for question in audit.questions}


@pytest.mark.parametrize(
    ("name", "question", "unit", "fair", "width"),
    [
        ("doubles", "doubles", "share", 1 / 6, 0.01),
        ("entry", "entry", "share", 0.7, 0.03),
        ("opening-won", "openings", "share", 0.5, 0.05),
        ("pips-trailing", "trailer", "pips", 49 / 6, 0.1),
        ("luck", "luck", "luck", 0, 0.005),
    ],
)
def test_no_sign_needs_a_narrow_range_that_holds_the_fair_rate(name, question, unit, fair, width):
    def outcome(low, high):
        known = {"name": name, "title": "", "question": question, "form": "events", "rank": 0}
        ends = {"expected_rate": fair, "low": fair + low * width, "high": fair + high * width}
        test = SiteTest(**known, **ends, unit=unit, about=plain_measure(name, ""), threshold=1)
        return outcomes.outcome_without_alarm(test)

    assert outcome(-0.99, 0.99) == "no sign"
    assert {outcome(-1.01, 0.1), outcome(-0.1, 1.01), outcome(0.1, 0.5)} == {"too early"}


def test_extra_doubles_are_no_fault_in_entries_or_shots(cli, story):
    story("fortnight")
    found = by_name(audit_of(DB))
    assert [name for name, each in found.items() if each.outcome == "fault"] == ["doubles"]
    assert (found["numbers"].outcome, found["numbers"].finding) == ("side effect", "doubles")
    assert (found["shots"].status, found["shots"].outcome) == ("problem", "too early")
    assert {found[name].outcome for name in ("ratings", "group", "luck")} == {"not tested"}
    assert f"{found['entry'].figure.rate:.1%}"[:3] in cli("audit", "--about", "entry").out


def test_the_table_and_the_sentence_give_the_figures_of_the_json(cli, story):
    story("analysed")
    audit = cli("audit", "--json").json
    test = next(each for each in audit["tests"] if each["name"] == "entry")
    question = next(each for each in audit["questions"] if each["name"] == "entry")
    lines = cli("audit", "--about", "entry").out.splitlines()

    def cells(start):
        return re.split(r"\s{2,}", next(line for line in lines if line.startswith(start)))

    assert dict(zip(cells("Test "), cells("Entering from"), strict=True)) == {
        "Test": "Entering from the bar",
        "Chances": f"{test['chances']:,}",
        "Observed": f"{test['rate']:.2%}",
        "Fair": f"{test['expected_rate']:.2%}",
        "99% interval": f"{test['low']:.2%} to {test['high']:.2%}",
        "E-value": f"{test['e_value']:.2f}",
    }
    said = re.search(r"([\d.]+)% of (\d+) .*fair is ([\d.]+)%.* up to ([\d.]+)", question["answer"])
    reach = max(abs(test[end] - test["expected_rate"]) for end in ("low", "high"))
    figures = 100 * test["rate"], test["chances"], 100 * test["expected_rate"], 100 * reach
    assert [float(each) for each in said.groups()] == pytest.approx(figures, abs=0.1)
    assert question["could_hide"] == pytest.approx(reach)


def test_an_acknowledgement_leaves_the_days_of_the_finding_uncleared(story):
    story("replayed")
    answer = {"review": "replays", "reason": "An event.", "until": "2030-01-01"}
    audit = audit_of(DB, audit={"acknowledged": [answer]})
    (first,), (last,) = sql(DB, "select started_at::date from matches order by all")
    assert audit.days_with_findings == [(first, first), (last, last)]
    assert audit.days_without_findings == [(first + timedelta(1), last - timedelta(1))]
    assert audit_answer(audit).tone == "acknowledged"
    assert all(f"{day.day} {day:%B %Y}" in audit.headline for day in (first, last))


def test_a_months_report_and_its_funnels_leave_out_the_days_before_the_start(story):
    story("fortnight")
    settings, erased = report_settings(Settings(db=DB).override("audit", start=date(2025, 11, 17)))
    content, _ = read_content(settings, resolve_period("2025-11"), erased)
    doubles = content.funnels.by_question["doubles"]
    kept = "from rolls join matches using (match_id) where started_at >= '2025-11-17'"
    assert [(sum(f.chances for f in doubles), sum(f.observed for f in doubles))] == sql(
        DB, f"select count(*), count(*) filter (high_die = low_die) {kept} and not is_opening"
    )
    assert "1 to 16 November 2025 are left out" in content.audit.caveats[0]
    assert content.audit.headline.endswith("since 17 November 2025")


def test_the_front_page_has_one_name_for_a_player_and_no_setting_or_command(cli, story):
    story("favoured", 'audit.group = ["nobody"]\naudit.start = 2025-01-05')
    cli("report")
    page = page_text(Path("reports/index.html"))
    assert "cyd's doubles" in page_text(Path("reports/index.html"), "questions")
    assert not re.search(r"Player \d", page + Path("reports/reply.txt").read_text())
    sections = "|".join(Settings.model_fields)
    named = re.findall(rf"`|pipeline [a-z]+|\b(?:{sections})\.[a-z_]+| --[a-z]+", page)
    assert set(named) <= {"study.csv"}


def test_only_a_player_in_most_matches_puts_the_export_in_doubt(tmp_path):
    def matches(seed, *players):
        return g.generate(4, seed, g.extra_doubles(0.6), players=players, lengths=[1])

    db = store(tmp_path, matches(1, "ann", "bob") + matches(2, "cyd", "dee"))
    assert audit_of(db).meaning.startswith("The dice have been faulty")
    audit = audit_of(store(tmp_path, matches(3, "ann", "eve")))
    assert audit.findings[0].one_players_share == pytest.approx(8 / 12)
    assert audit.verdict == "problem"
    assert all(text.startswith("One player is in 67%") for text in (audit.meaning, audit.lead))
