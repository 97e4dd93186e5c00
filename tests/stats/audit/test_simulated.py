"""Simulated matches count only in an archive of their own."""

from tests.support.generator import generate
from tests.support.reports import archive, written
from tests.support.transcripts import changed


def test_simulated_matches_are_left_out_while_there_are_real_ones(cli, tmp_path):
    bots = [changed(each, is_simulated=True) for each in generate(3, 1, lengths=[1])]
    real = generate(1, 2, players=["ann", "bob"], lengths=[1])
    archive(tmp_path, bots)
    alone = cli("audit", "--json").json
    assert (alone["matches"], alone["simulated_matches"]) == (3, 0)

    results = written(archive(tmp_path, [*bots, *real])).results
    audit, (study,) = results["audit"], results["studies"]
    rolls = sum(turn.kind == "roll" for game in real[0].games for turn in game.turns)
    assert (audit["matches"], audit["rolls"], audit["simulated_matches"]) == (1, rolls, 3)
    assert {each["name"] for each in audit["players"]} == {"ann", "bob"}
    assert {each["reason"]: each["matches"] for each in study["excluded"]}["simulated"] == 3

    cli("remove", "exports/match-00003.sgf", "--reason", "the only real one")
    assert cli("audit", "--json").json == alone
