"""The audit, a player and a match, laid out for a terminal."""

import shutil
import sys
import textwrap
from typing import TYPE_CHECKING

from pipeline.cli.common import print_table, say
from pipeline.plurals import counted
from pipeline.stats.audit import Audit, wording
from pipeline.stats.audit.results import HEADLINES, SiteTest

if TYPE_CHECKING:
    from pipeline.stats.dice import Dice
    from pipeline.stats.match import MatchReview
    from pipeline.stats.player import PlayerReview

_LISTED_FINDINGS = 20
_LISTED_ERRORS = 6
_LUCK = "Luck is in EMG (equity on the scale of a one-point money game), without opening rolls."


def _paragraph(text: str, bullet: str = "") -> None:
    """Wrap for a terminal; elsewhere keep one line, which a script can search."""
    if not sys.stdout.isatty():
        say(bullet + text)
        return
    width = min(shutil.get_terminal_size().columns, 100)
    wrapper = textwrap.TextWrapper(width, bullet, " " * len(bullet), break_on_hyphens=False)
    say(wrapper.fill(text))


def _heading(text: str) -> None:
    say()
    say(text)


def _number(value: float | None, form: str) -> str:
    return "–" if value is None else format(value, form)


def show_audit(audit: Audit) -> None:
    """The verdict and its findings, then each question with its tests."""
    _paragraph(f"{audit.headline}. {audit.summary}")
    dates = f" from {audit.first_date} to {audit.last_date}" if audit.first_date else ""
    say(f"It covers {counted(audit.matches, 'match')}{dates}.")
    if not audit.rolls:
        return
    _findings(audit)
    for question in audit.questions:
        _heading(question.text)
        _paragraph(question.answer)
        tests = [test for test in audit.tests if test.question == question.name]
        if any(test.status != "not run" for test in tests):
            headers = ["Test", "Chances", "Observed", "Expected", "99% interval", "Evidence", ""]
            print_table(headers, map(_test_row, tests), left=(0, 6))
        else:
            _paragraph("Not run: " + "; ".join(test.title.lower() for test in tests) + ".")

    if audit.hidden_rolls:
        _heading("The intervals, and their worst case whatever the hidden rolls were")
        tests = [audit.test(name) for name in ("doubles", *(f"face-{face}" for face in "123456"))]
        print_table(
            ["Test", "99% interval", "Worst case"],
            (
                [
                    t.title,
                    wording.interval(t.low, t.high),
                    wording.interval(t.worst_low, t.worst_high),
                ]
                for t in tests
            ),
        )
    _heading("Notes")
    alarms = sum(player.alarm for player in audit.players)
    for note in (
        f"Tests of {counted(len(audit.players), 'player')} raised "
        f"{counted(alarms, 'alarm')}. The search for repeated runs of 20 rolls found "
        f"{audit.replay_count:,}.",
        "Evidence is an e-value: what a gambler who started with 1 has won by betting against the "
        f"dice. A site test alarms at {audit.tests[0].threshold:,.0f}. Pips and luck (in EMG) are "
        "per roll.",
        *audit.notes,
    ):
        _paragraph(note, "- ")


def _findings(audit: Audit) -> None:
    if audit.findings:
        _heading("Findings")
    names = {player.number: player.name for player in audit.players}
    for finding in audit.findings[:_LISTED_FINDINGS]:
        who = f", {names[finding.player]}" if finding.player else ""
        reason = f" The site's reason: {finding.reason}" if finding.reason else ""
        _paragraph(f"{finding.status} ({finding.name}{who}): {finding.text}{reason}", "- ")
    total = len(audit.findings) + audit.replay_count - len(audit.replays)
    if total > _LISTED_FINDINGS:
        say(f"- and {total - _LISTED_FINDINGS:,} more; see --json.")


def _test_row(test: SiteTest) -> list[str]:
    if test.status == "not run":
        return [test.title, "", "", "", "", "", "not run"]
    return [
        f"{test.title} (furthest out: {test.cell})" if test.cell else test.title,
        f"{test.chances:,}",
        wording.rate(test.rate, test.unit),
        wording.rate(test.expected_rate, test.unit),
        wording.interval(test.low, test.high, test.unit),
        wording.e_value(test.log_e),
        "" if test.status == "ok" else test.status,
    ]


def _both_sides(names: tuple[str, str], first: "Dice", second: "Dice") -> None:
    from pipeline.stats import phrases

    sides = phrases.lines(first), phrases.lines(second)
    rows = [["Rolls", f"{first.rolls:,}", "", "", f"{second.rolls:,}", "", ""]]
    for key, labelled in (sides[0] | sides[1]).items():
        rows.append([labelled.label])
        for line in (side.get(key) for side in sides):
            mark = "" if line is None or line.is_usual else "* "
            rows[-1] += [mark + line.observed, line.expected, line.usual] if line else ["–", "", ""]
    say()
    print_table(["", names[0], "Expected", "Usual", names[1], "Expected", "Usual"], rows)
    note = "With fair dice, about one figure in twenty falls outside its usual range (*)."
    _paragraph(f"{note} {_LUCK}" if first.luck or second.luck else note)


def show_player(review: "PlayerReview") -> None:
    """The player's test, then the figures that only describe."""
    from pipeline.stats import phrases

    scope = counted(review.total_matches, "match")
    if review.matches < review.total_matches:
        scope = f"the last {review.matches:,} of {scope}"
    say(f"{review.name}: {scope}, {review.won:,} won and {review.lost:,} lost.")
    _paragraph(_player_test(review))
    say(f"The site's verdict: {HEADLINES[review.site_verdict].lower()}.")
    _both_sides((review.name, "Opponents"), review.own, review.opponents)
    say()
    say(f"Most doubles in a row: {phrases.run(review.longest_doubles)}.")
    say(f"Most dances in a row: {phrases.run(review.longest_dances)}.")
    if review.pr is None:
        say("PR: not known, since none of these matches is analysed.")
    else:
        depths = " and ".join(f"{plies}-ply" for plies in review.plies)
        say(f"PR: {review.pr:.2f} over {counted(review.decisions, 'decision')}, at {depths}.")

    _heading("Luck ledger (it describes the past, and is no verdict on the dice)")
    missing = "A shared name has none." if review.is_shared else "It needs analysed match play."
    for sentence in phrases.ledger(review) or [missing]:
        _paragraph(sentence)

    _heading("Recent matches (their luck includes opening rolls)")
    print_table(
        ["Match", "Date", "Opponent", "Length", "Score", "Result", "PR", "Plies", "Luck"],
        (
            [
                match.match_id,
                match.started_at.date() if match.started_at else "–",
                match.opponent,
                match.match_length or "money",
                f"{match.score}-{match.opponent_score}",
                {True: "won", False: "lost", None: "–"}[match.won],
                _number(match.pr, ".1f"),
                _number(match.plies, "d"),
                _number(match.luck, "+z.2f"),
            ]
            for match in review.recent
        ),
        left=(0, 1, 2, 5),
    )


def _player_test(review: "PlayerReview") -> str:
    test = review.test
    if test is None:
        shared = "many people share this name, so its rolls count for the site only"
        return f"No test: {shared if review.is_shared else 'no match since audit.start'}."
    result = {
        "problem": f"PROBLEM. This player's {test.effect}",
        "review": f"needs review, since {test.reason}. This player's {test.effect}",
        "acknowledged": f"needed review, and is acknowledged. This player's {test.effect}",
        "explained": f"uneven, but {counted(test.hidden, 'hidden roll')} could explain it.",
    }.get(test.status, "no problem found.")
    return (
        f"Test of all {counted(test.rolls, 'own roll')} after the openings: {result} The "
        f"evidence is {wording.e_value(test.log_e)}; an alarm takes {test.threshold:,.0f}."
    )


def show_match(review: "MatchReview") -> None:
    """Both sides' dice, then the turning points."""
    from pipeline.stats import phrases

    first, second = review.players
    names = first.name, second.name
    kind = f"match to {review.match_length}" if review.match_length else "money session"
    date = f" on {review.started_at.date()}" if review.started_at else ""
    state = ", unfinished" if review.ending == "unfinished" else ""
    say(f"{first.name} {first.score}, {second.name} {second.score}: a {kind}{date}{state}.")
    say(f"Match {review.match_id}{'' if review.is_stored else ', which is not in the archive'}.")
    if review.plies is not None:
        ratings = ", ".join(f"{side.name} {_number(side.pr, '.1f')}" for side in review.players)
        say(f"PR at {review.plies}-ply: {ratings}.")
    _both_sides(names, first, second)
    if review.net_luck:
        net = review.net_luck.observed
        say()
        _paragraph(f"{names[net < 0]} was luckier by {abs(net):.2f}: {review.rarity}.")

    _heading("The rolls")
    for game in range(review.games):
        for side in review.players:
            _paragraph(f"Game {game + 1}, {side.name}: {' '.join(side.dice[game]) or 'none'}", "  ")

    if review.swings:
        _heading("The rolls that swung it most")
        print_table(
            ["Game", "Turn", "Player", "Roll", "Luck", "Worth", "Position"],
            (
                [
                    *(swing.game, swing.turn, names[swing.seat], swing.roll),
                    *(f"{swing.luck:+z.3f}", phrases.swing(swing, review.match_length)),
                    swing.position,
                ]
                for swing in review.swings
            ),
            left=(2, 5, 6),
        )
    if review.plies is not None:
        _heading("Cube errors, largest first" if review.cube_errors else "There was no cube error.")
    listed = phrases.largest_errors(review.cube_errors, _LISTED_ERRORS)
    for error in listed:
        place = f"Game {error.game}, turn {error.turn}, {names[error.seat]}"
        say(f"  {place}: {error.mistake}, costing {error.error:.3f}")
        if error.dispute:
            say(f"    pipeline prop {error.position} --dispute {error.dispute}")
        elif error.position:
            say(f"    {error.position} (no prop: the cube was not there to be turned)")
    if more := len(review.cube_errors) - len(listed):
        say(f"  and {more:,} smaller or repeated; --json lists them all.")
    say()
    for note in (
        *review.notes,
        "One match cannot show whether dice are fair: see `pipeline audit`.",
    ):
        _paragraph(note)
