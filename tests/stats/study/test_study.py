"""The study against R 4.2.2's results for an invented table, and on tables that give too little."""

import itertools
import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.stats.study import inference
from pipeline.stats.study.analysis import run_studies
from pipeline.stats.study.words.nine_tests import p_text
from pipeline.stats.study.words.worded import worded_study
from tests.support.paths import DATA

SYNTHETIC = DATA / "study_synthetic.csv"
R = json.loads((DATA / "study_synthetic.json").read_text())
COLUMNS = SYNTHETIC.read_text().splitlines()[0].split(",")
FROM_ROLLS = [
    *("low_pr_opening_luck", "high_pr_opening_luck", "high_pr_beforehand_luck"),
    *("high_pr_hindsight_luck", "net_luck_mwc", "skill_mwc"),
]


def study_of(table):
    frame = pd.DataFrame(table, columns=COLUMNS)
    frame = frame.assign(
        source="results",
        match_id=[f"x:{row + 1}" for row in range(len(frame))],
        exclusion=None,
        plies=None,
        **dict.fromkeys(["engine", "player_0", "player_1"]),
        **dict.fromkeys(FROM_ROLLS, np.nan),
    )
    return worded_study(run_studies(frame)[0])


def differences(ours, theirs, place=""):
    """The places at which our results differ from R's."""
    if isinstance(theirs, dict) and ours is not None:
        for key, value in theirs.items():
            if key in ("r_version", "d_unrounded", "p_unrounded"):
                continue
            if key in ("rows", "wrong_side_rows"):
                ids = ours["match_ids" if key == "rows" else "wrong_side_ids"]
                if [int(each.split(":")[1]) for each in ids] != value:
                    yield f"{place}.{key}"
            elif key == "p" and theirs.get("exact") is False:  # R truncates the series.
                if abs(ours[key] - value) > 5e-5:
                    yield f"{place}.{key}"
            else:
                yield from differences(ours[key], value, f"{place}.{key}")
    elif isinstance(theirs, list) and ours is not None and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif ours != (pytest.approx(theirs, 1e-9, 1e-11) if isinstance(theirs, float) else theirs):
        yield f"{place}: {ours} is not {theirs}"


def test_every_quantity_equals_rs(cli):
    assert cli("ingest", SYNTHETIC).code == 0
    (study,) = cli("stats", "--json").json["studies"]
    assert list(differences(study | study["quantities"], R)) == []
    assert study["source"] == "results"


def test_the_nine_tests_take_their_p_values_in_the_studys_order():
    expected = [
        R["better_luck"]["p_exact"],
        R["low_pr_luck"]["p_one_sided"],
        R["high_pr_luck"]["p_one_sided"],
        R["anova"]["low_std"]["p"],
        R["anova"]["high_std"]["p"],
        R["ks_single_short"]["p"],
        R["ks_short_long"]["p"],
        R["regression"]["slope"]["p"],
        R["residual_split"]["ks"]["p"],
    ]
    tests = study_of(pd.read_csv(SYNTHETIC)).tests
    assert [test.p for test in tests] == pytest.approx(expected, abs=5e-5)
    assert [test.significant for test in tests] == [p < 0.01 for p in expected]


def test_sentences_follow_the_direction_of_the_result():
    table = pd.read_csv(SYNTHETIC)
    skill = (table.high_pr - table.low_pr) * table.match_length
    up = study_of(table.assign(low_pr_luck=table.low_pr_luck + skill / 10)).tests
    down = study_of(table.assign(low_pr_luck=table.low_pr_luck - skill / 10)).tests
    assert "more often than a coin toss" in up[0].finding
    assert "less often than a coin toss" in down[0].finding
    assert "does not look at" in up[1].finding
    assert ", significantly below zero" in down[1].finding
    assert "leaned to the better player" in up[7].finding
    assert "leaned to the worse player" in down[7].finding


def test_centring_within_lengths_removes_a_trend_that_length_alone_makes():
    random = np.random.default_rng(1)
    length = random.choice([1, 5, 13], 3000)
    noise = random.normal(size=(2, 3000)) * length**0.5
    gap = random.uniform(1, 9, 3000)
    won = random.random(3000) < 0.5
    columns = [length, 0 * gap, gap, noise[0], noise[1] + 0.2 * length, won, won]
    found = study_of(dict(zip(COLUMNS, columns, strict=True))).quantities
    assert found.regression.slope.p < 1e-6
    assert found.regression_centred_by_length.slope.p > 0.05


@given(*[st.lists(st.integers(0, 3), min_size=1, max_size=5)] * 2)
def test_the_exact_ks_test_is_the_share_of_all_relabellings(x, y):
    def distance(a, b):
        return max(
            abs(sum(v <= t for v in a) * len(b) - sum(v <= t for v in b) * len(a)) for t in a + b
        )

    pooled = x + y
    reached = sum(
        distance([pooled[i] for i in chosen], [v for i, v in enumerate(pooled) if i not in chosen])
        >= distance(x, y)
        for chosen in itertools.combinations(range(len(pooled)), len(x))
    )
    result = inference.ks(np.array(x, float), np.array(y, float))
    assert result.p == pytest.approx(reached / math.comb(len(pooled), len(x)))


def test_no_threshold_is_drawn_when_luck_alone_separates_wins_from_losses():
    table = pd.read_csv(SYNTHETIC).assign(match_length=5)
    separated = table.assign(winner_had_lower_pr=table.low_pr_luck > table.high_pr_luck)
    assert "do not overlap" in study_of(separated).quantities.no_threshold_because
    backwards = table.assign(winner_had_lower_pr=~table.winner_had_lower_pr)
    assert "does not go with winning" in study_of(backwards).quantities.no_threshold_because


_LUCK = st.sampled_from([0.0, 0.1, -0.3, 7.0])
_ROW = st.tuples(
    st.sampled_from([1, 2, 9]),
    st.just(1.0),
    st.sampled_from([2.0, 5.5]),
    _LUCK,
    _LUCK,
    st.booleans(),
    st.booleans(),
)


@pytest.mark.filterwarnings("error")
@given(st.lists(_ROW, max_size=5), st.sampled_from([1, 12]))
def test_a_degenerate_table_gives_words_and_never_nan(rows, copies):
    study = study_of(rows * copies)
    json.dumps(study.model_dump(), allow_nan=False)
    assert len(study.tests) == 9
    for test in study.tests:
        assert (test.p is None) == test.finding.startswith("Not enough data: it needs")


@pytest.mark.parametrize(
    ("p", "text"),
    [
        (0.0, "p < 0.000001"),
        (0.0099996, "p < 0.01"),
        (3.1745e-5, "p = 0.0000317"),
        (1, "p = 1.000"),
    ],
)
def test_p_values_are_printed_on_their_own_side_of_the_level(p, text):
    assert p_text(p) == text
