"""What an analysis does first, when there is not time for all."""

import psutil
import pytest

from pipeline.engine import analysis
from pipeline.progress import parse_budget
from tests.support import oracle
from tests.support.processes import (
    MATCHES,
    children,
)


def test_the_budget_stops_a_deep_analysis_after_the_first_pass(cli, query, gnubg):
    cli("ingest", *oracle.samples(3)[:2])
    result = cli("analyse", "--plies", 4, "--budget", "6s", "--json").json
    assert (result["out_of_time"], result["analysed"], result["shallow"]) == (True, 2, 2)
    assert result["failures"] == []
    assert children(psutil.Process(), "gnubg") == []


def test_the_newest_is_deepened_first(cli, query, gnubg, monkeypatch):
    def stop_after_one(order, match, plies, seen=[]):  # noqa: B006
        seen += [plies] if plies else []
        return "stopped" if len(seen) > 1 else real(order, match, plies)

    real = analysis.analyse_match
    monkeypatch.setattr(analysis, "analyse_match", stop_after_one)
    cli("ingest", MATCHES[1], MATCHES[2], MATCHES[0])
    cli("analyse", "--plies", 1, "--jobs", 1)
    assert [row["plies"] for row in query("from matches order by started_at")] == [0, 0, 1]


@pytest.mark.parametrize(("text", "seconds"), [("2h", 7200), ("1h30m", 5400), ("1.5 min", 90)])
def test_budgets(text, seconds):
    assert parse_budget(text) == seconds


def test_a_budget_needs_a_unit(cli):
    assert cli("analyse", "--budget", "2").code == 2
