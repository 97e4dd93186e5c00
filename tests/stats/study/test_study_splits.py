"""The two splits: by hand on six turns, and on the sample matches with effects planted in them."""

import shutil
from collections import defaultdict

import pandas as pd
import pytest

from pipeline.ingest import ingest
from pipeline.period import ALL_TIME
from pipeline.settings import Settings
from pipeline.stats.study.analysis import run_studies
from pipeline.stats.study.run import narrowed_studies
from pipeline.stats.study.table import read_candidates
from pipeline.stats.study.words.worded import worded_study
from pipeline.store.connection import reading
from tests.support.dice_archive import give_luck, sql, store
from tests.support.generator import generate
from tests.support.paths import SAMPLES

PARTS = ("opening", "beforehand", "hindsight")
COLUMNS = ", ".join(f"high_pr_{part}_luck" for part in PARTS)

SIX_TURNS = """
delete from turns where turn > 6;
update turns set seat = (turn - 1) % 2, kind = 'roll', play = 'legal', is_opening = turn = 1,
    luck = [0.1, 0.3, -0.2, 0.4, -0.1, 0.25][turn], move_error = [0.02, 0, 0, 0.09, 0, 0][turn];
update stored_games set plies = 0, has_luck = true;
update stored_matches set winner = 1;
"""

# Errors that owe nothing to the dice: mostly small, now and then large, and larger for some seats.
BLIND_ERRORS = """
create temp macro uniform(seed) as (md5_number_lower(seed::varchar) + 1.0) / 2 ** 64;
update turns set
    move_error = if(kind = 'roll' and play <> 'unplayed', size, null),
    cube_error = if(kind in ('double', 'take', 'drop'), size, null)
from (
    select match_key as key, game as g, turn as t,
           ln(uniform((match_id, game, turn))) ** 2 * (1 + uniform((match_id, seat))) / 200 as size
    from turns join stored_matches using (match_key)
)
where (match_key, game, turn) = (key, g, t);
update stored_games set plies = 0;
"""

# Fair dice, and errors that grow with the player's net luck so far.
SLOPPY_WHEN_AHEAD = """
update turns set move_error = move_error * factor, cube_error = cube_error * factor
from (
    select match_key, game, turn, exp(0.6 * least(1.5, greatest(-1.5, (1 - 2 * seat) * coalesce(
        sum(luck * (1 - 2 * seat)) over (
            partition by match_key order by game, turn
            rows between unbounded preceding and 1 preceding
        ), 0) / sqrt(match_length)))) as factor
    from turns join stored_matches using (match_key)
) as ahead
where (turns.match_key, turns.game, turns.turn) = (ahead.match_key, ahead.game, ahead.turn)
"""

LUCK_FOR_THE_WORSE = """
update turns set luck = luck + 0.025 from so_far
where (turns.match_key, turns.game, turns.turn) = (so_far.match_key, so_far.game, so_far.turn)
  and error_side = 1 and not is_opening
"""


@pytest.fixture
def six_turns(cli, tmp_path):
    db = store(tmp_path, generate(1, lengths=[1]))
    sql(db, SIX_TURNS)
    return db


def test_six_turns_split_as_by_hand(six_turns, cli, query):
    (row,) = query(f"select high_pr_luck, {COLUMNS} from match_luck")
    assert list(row.values()) == pytest.approx([0.95, 0, 0.05, 0.90])
    (study,) = cli("stats", "--json").json["studies"]
    assert study["quantities"]["high_pr_luck_parts"] == {
        part: {"mean": pytest.approx(mean), "se": None}
        for part, mean in zip(PARTS, (0, 0.05, 0.90), strict=True)
    }

    # In a match to 1, EMG is twice the chance of winning. Net luck is 1.15, and net error 0.07.
    rows = query(
        "select result_mwc, net_luck_mwc, skill_mwc, rest_mwc from match_players order by seat"
    )
    assert list(rows[1].values()) == pytest.approx([0.5, 0.575, -0.035, -0.04])
    assert list(rows[0].values()) == pytest.approx([-0.5, -0.575, 0.035, 0.04])
    assert study["quantities"]["luck_and_skill"]["overall"] == pytest.approx(
        {"n": 1, "luck": 1.15, "skill": -0.07, "rest": -0.08, "variance_explained": 0.9936}
    )


def test_a_tie_so_far_counts_half_and_an_unplayed_roll_nothing(six_turns, query):
    sql(six_turns, "update turns set move_error = 0 where turn = 1")
    sql(six_turns, "update turns set play = 'unplayed', move_error = null where turn = 6")
    (row,) = query(f"select high_pr_luck, {COLUMNS} from match_luck")
    assert list(row.values()) == pytest.approx([0.7, 0, (0.3 - 0.2 + 0.4) / 2, 0.45])


def test_an_outlier_in_emg_need_not_be_one_in_winning_chance(six_turns, cli):
    # Seat 1 wins with the higher PR and less luck, but its luck came when more was at stake.
    sql(six_turns, "update turns set luck = 1.5, mwc_per_emg = 0.01 where turn = 3")
    found = cli("stats", "--json").json["studies"][0]["quantities"]
    counts = found["luck_and_skill"]
    assert (found["outliers"]["count"], counts["emg_outliers_luckier"]) == (1, 1)
    assert (counts["outliers"], counts["outliers_by_pr"], counts["wrong_side"]) == (0, 0, 0)

    sql(six_turns, "update turns set mwc_per_emg = 0.5")
    counts = cli("stats", "--json").json["studies"][0]["quantities"]["luck_and_skill"]
    assert (counts["outliers"], counts["outliers_by_pr"], counts["wrong_side"]) == (1, 1, 1)


@pytest.fixture(scope="module")
def stored_samples(tmp_path_factory):
    settings = Settings(db=tmp_path_factory.mktemp("samples") / "archive.duckdb")
    ingest(settings, sorted(SAMPLES.glob("*.sgf")))
    return settings.db


@pytest.fixture(scope="module")
def samples(stored_samples):
    """The samples' fair dice, with the centred pips as luck, and with blind errors."""
    db = shutil.copy(stored_samples, stored_samples.with_name("invented.duckdb"))
    sql(db, BLIND_ERRORS)
    give_luck(db)
    return db


def study_of(db):
    with reading(Settings(db=db)) as connection:
        return run_studies(read_candidates(connection))[0]


def scores(study):
    return {name: part.mean / part.se for name, part in study.quantities.high_pr_luck_parts}


@pytest.mark.slow
def test_each_part_equals_its_definition_in_every_match(samples):
    stored = sql(samples, f"select match_id, {COLUMNS} from match_luck")
    worse = dict(sql(samples, "select match_id, arg_max(seat, pr) from match_players group by 1"))
    turns = sql(
        samples,
        """select match_id, seat, is_opening, if(play <> 'unplayed', luck, null), move_error,
                  cube_error
           from turns join stored_matches using (match_key) order by match_id, game, turn""",
    )
    parts, errors = defaultdict(lambda: [0, 0, 0]), defaultdict(list)
    for match, seat, is_opening, luck, *costs in turns:
        own, other = (sum(e := errors[match, s]) / max(len(e), 1) for s in (seat, 1 - seat))
        so_far = 0.5 if round(own - other, 9) == 0 else own > other
        in_the_end = seat == worse[match]
        weights = (in_the_end, 0, 0) if is_opening else (0, so_far, in_the_end - so_far)
        for part, weight in enumerate(weights):
            parts[match][part] += (luck or 0) * weight
        errors[match, seat] += [cost for cost in costs if cost is not None]
    assert len(stored) > 200
    for match, *found in stored:
        assert found == pytest.approx(parts[match], abs=1e-9)

    expected = pd.DataFrame([parts[match] for match, *_ in stored], columns=PARTS)
    for name, part in study_of(samples).quantities.high_pr_luck_parts:
        assert part.mean == pytest.approx(expected[name].mean())
        assert part.se == pytest.approx(expected[name].std() / len(stored) ** 0.5)


@pytest.mark.slow
def test_fair_dice_and_blind_errors_leave_both_parts_near_zero(samples):
    z = scores(study_of(samples))
    assert max(abs(z["beforehand"]), abs(z["hindsight"])) < 2.58


@pytest.mark.slow
def test_the_engines_luck_and_skill_come_close_to_the_result(stored_samples):
    rests = sql(stored_samples, "select rest_mwc from match_players where won and pr is not null")
    assert len(rests) >= 3
    assert max(abs(rest) for (rest,) in rests) < 0.25


@pytest.mark.slow
@pytest.mark.parametrize(
    ("effect", "part", "other", "words", "status"),
    [
        (SLOPPY_WHEN_AHEAD, "hindsight", "beforehand", "Hindsight accounts for it", "ok"),
        (LUCK_FOR_THE_WORSE, "beforehand", "hindsight", "It is not just hindsight", "problem"),
    ],
    ids=["sloppy when ahead", "luck for the worse"],
)
def test_a_planted_effect_lands_in_its_own_part(
    samples, tmp_path, effect, part, other, words, status
):
    db = tmp_path / "planted.duckdb"
    shutil.copy(samples, db)
    sql(db, effect)
    found = narrowed_studies(Settings(db=db), ALL_TIME, [], [], needs_control=False)
    (study,) = map(worded_study, found.studies)
    assert scores(study)[part] > 4
    # Hindsight takes back what a rig gave to players who ended better, so it may fall.
    assert scores(study)[other] < 1.96
    assert study.headline.recurs
    assert words in study.conclusion
    assert study.dice_test.status == status
