"""The views' PR and luck against GNU Backgammon's own totals."""

import re

import pytest

from tests.support import oracle


def stored_figures(query, file):
    return query(
        f"""select player, decisions, pr, luck, luck_mwc from match_players
            where match_id in (select match_id from stored_files join file_matches using (path_key)
                               join stored_matches using (match_key) where path = '{file}')"""
    )


def assert_equal_totals(rows, expected):
    assert {row["player"] for row in rows} == set(expected)
    for row in rows:
        theirs = expected[row["player"]]
        assert row["decisions"] == theirs["decisions"]
        assert row["pr"] == pytest.approx(theirs["pr"], abs=0.01)
        assert row["luck"] == pytest.approx(theirs["luck"], abs=0.001)
        assert row["luck_mwc"] == pytest.approx(theirs["luck_mwc"], abs=0.001)


def test_dozens_of_matches_give_the_engines_totals(cli, query, gnubg, tmp_path):
    sources = oracle.samples(1)[:8] + oracle.samples(3)[:20] + oracle.samples(5)[:6]
    files = oracle.analyse(gnubg, tmp_path / "analysed", sources)
    assert cli("ingest", *files, "--json").json["matches_added"] == len(files) == 34

    rows = query(
        """select path, player, decisions, pr, luck, luck_mwc
           from stored_files join file_matches using (path_key)
           join stored_matches using (match_key) join match_players using (match_id)"""
    )
    for file, expected in zip(files, oracle.totals(gnubg, tmp_path, files), strict=True):
        assert_equal_totals([row for row in rows if row["path"] == str(file)], expected)
    (kinds,) = query(
        """select count(*) filter (ending = 'passed') as passed,
                  count(*) filter (ending = 'resigned') as resigned,
                  count(*) filter (is_crawford) as crawford from games"""
    )
    assert min(kinds.values()) >= 5
    assert sum(row["pr"] > 20 for row in rows) >= 5
    assert query("from warnings") == []


def test_our_analysis_equals_the_engines_own(cli, query, gnubg, tmp_path):
    sources = oracle.samples(3)[:3]
    files = oracle.analyse(gnubg, tmp_path / "analysed", sources)
    cli("ingest", *sources)
    assert cli("analyse", "--json").json["analysed"] == 3
    for source, expected in zip(sources, oracle.totals(gnubg, tmp_path, files), strict=True):
        assert_equal_totals(stored_figures(query, source), expected)


MONEY = """(;FF[4]GM[6]MI[length:0][game:0][ws:0][bs:0]PW[ann]PB[bob]RU[Jacoby]CV[2]RE[B+8R]
;W[21xvxw];B[31qtst];W[double];B[double];W[take];W[65mgmh];B[66agaglrlr];W[21ywfe]
;B[42qusu];W[43mimj];B[21lnlm];PL[W]DI[66])
(;FF[4]GM[6]MI[length:0][game:1][ws:0][bs:8]PW[ann]PB[bob]RU[Jacoby]RE[W+1]
;PL[B]AE[a:y]AW[a][b][f]AB[x][s][s][q];B[21qsst];W[double];B[drop])
"""


def test_money_play_with_a_beaver_a_set_position_and_an_unplayed_roll(cli, query, gnubg, tmp_path):
    source = tmp_path / "money.sgf"
    source.write_text(MONEY)
    (file,) = oracle.analyse(gnubg, tmp_path / "analysed", [source])
    (expected,) = oracle.totals(gnubg, tmp_path, [file])
    cli("ingest", file)
    assert_equal_totals(stored_figures(query, file), expected)
    assert query("select final_cube, points from games order by game") == [
        {"final_cube": 8, "points": 8},
        {"final_cube": 1, "points": 1},
    ]
    assert query("select count(luck) as n from rolls where play = 'unplayed'") == [{"n": 1}]
    assert query("from warnings") == []

    cli("ingest", source, "--db", "own.duckdb")
    cli("analyse", "--db", "own.duckdb")
    assert_equal_totals(query("from match_players", "--db", "own.duckdb"), expected)


def test_rollouts(cli, query, gnubg, tmp_path):
    settings = ["trials 36", "truncation enable on", "truncation plies 2", "varredn off"]
    settings += ["chequerplay plies 0", "cubedecision plies 0"]
    oracle.drive(
        gnubg,
        tmp_path,
        [
            *oracle.ZERO_PLY,
            *(f"set rollout {setting}" for setting in settings),
            f'load match "{oracle.samples(3)[0]}"',
            "analyse match",
            "first game",
            "next 2",
            "cmark move set rollout 1 2 3",
            "cmark cube set rollout",
            "analyse rollout game",
            "save match rolled.sgf",
        ],
    )
    file = tmp_path / "rolled.sgf"
    assert " X ver 3 Score " in file.read_text()
    assert "DA[X ver 3 " in file.read_text()
    cli("ingest", file)
    assert_equal_totals(stored_figures(query, file), oracle.totals(gnubg, tmp_path, [file])[0])


def test_missing_luck_is_unknown_until_the_engine_adds_it(cli, query, gnubg, tmp_path):
    (file,) = oracle.analyse(gnubg, tmp_path / "analysed", oracle.samples(3)[:1])
    (expected,) = oracle.totals(gnubg, tmp_path, [file])
    file.write_text(re.sub(r"LU\[[^]]*\]", "LU[-inf]", file.read_text()))
    cli("ingest", file)
    assert all(row["luck"] is None and row["pr"] for row in query("from match_players"))
    cli("analyse")
    assert_equal_totals(query("from match_players"), expected)


def test_another_table_is_noticed(cli, gnubg, tmp_path):
    snowie = "set matchequitytable /usr/share/gnubg/met/snowie.xml"
    (file,) = oracle.analyse(
        gnubg, tmp_path / "a", oracle.samples(5)[:1], [*oracle.ZERO_PLY, snowie]
    )
    assert (
        "another match equity table than Kazaross-XG2 (it fits snowie)" in cli("ingest", file).err
    )
    (tmp_path / "pipeline.toml").write_text('analysis.met = "snowie"')
    assert cli("ingest", file, "--db", "snowie.duckdb").err == ""


def test_an_analysis_at_2_ply_equals_the_engines_own(cli, query, gnubg, tmp_path):
    whole, short = min(oracle.samples(3), key=lambda path: path.stat().st_size), tmp_path / "a.sgf"
    opening = "\n".join(whole.read_text().splitlines()[:14])  # With a double and a take.
    short.write_text(re.sub(r"RE\[.*?]", "", opening) + ")")
    cli("ingest", short)
    cli("analyse", "--plies", 2)
    files = oracle.analyse(gnubg, tmp_path / "deep", [short], settings=[])
    assert_equal_totals(query("from match_players"), oracle.totals(gnubg, tmp_path, files)[0])


def test_a_hub_export_gives_the_engines_pr(cli, query, gnubg, real_matches, tmp_path):
    export = max(real_matches.glob("backgammon-hub/*.sgf"))
    (own,) = oracle.totals(gnubg, tmp_path, oracle.analyse(gnubg, tmp_path / "own", [export]))
    cli("ingest", export)
    cli("analyse")
    sql = "select pr, plies from match_players where player = 'avocet'"
    assert query(sql) == [{"pr": pytest.approx(own["avocet"]["pr"], abs=0.01), "plies": 0}]
