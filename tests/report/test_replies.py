"""Answers to paste into a forum."""

import re
from datetime import date

import pytest

from pipeline import replies as replying
from pipeline.render.forum import forum_environment
from pipeline.render.replies import report_link
from pipeline.settings import Settings
from pipeline.stats.answers.causes import Causes
from pipeline.stats.answers.figure import Figure
from pipeline.stats.answers.match import review_match
from pipeline.stats.answers.player import review_player
from pipeline.stats.answers.words.match import WordedMatchReview
from pipeline.stats.answers.words.own_dice import dice_sentences
from pipeline.stats.answers.words.player import WordedPlayerReview, player_answer
from pipeline.stats.answers.words.sides import unusual
from pipeline.stats.audit import run_audit
from pipeline.stats.audit.evidence import Why
from pipeline.stats.audit.standing import Standing
from pipeline.store.connection import reading
from tests.support import generator as g
from tests.support.dice_archive import give_luck, store

NAME = "[url]<b>*x*_雪"
OTHERS = ("quentin", "rosalind")
LINK = "https://example.org/verify_dice?a=1&b=2"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    dice = g.only_when(lambda s: s.player == "quentin", g.extra_doubles(0.3))
    db = store(tmp_path_factory.mktemp("replies"), g.generate(12, 1, dice, players=(NAME, *OTHERS)))
    give_luck(db)
    return db


@pytest.fixture(scope="module")
def results(db):
    settings = Settings(db=db)
    with reading(settings) as connection:
        player = review_player(connection, settings, NAME)
        match = review_match(connection, player.recent[0].match_id)
        return (
            run_audit(connection, settings),
            WordedPlayerReview.of(player),
            WordedMatchReview.of(match),
        )


def replies(results, style, **sections):
    settings = Settings.model_validate(sections)
    writers = replying.site_reply, replying.player_reply, replying.match_reply
    return [
        write(result, settings, style).text for write, result in zip(writers, results, strict=True)
    ]


@pytest.mark.parametrize(
    ("style", "link", "name"),
    [
        ("markdown", f"<{LINK}>", r"\[url\]&lt;b&gt;\*x\*\_雪"),
        ("bbcode", f"[url]{LINK}[/url]", "［url］<b>*x*_雪"),
        ("plain", f" {LINK}\n", NAME),
    ],
)
def test_replies_carry_the_link_keep_names_as_text_and_name_nobody_else(results, style, link, name):
    assert any(player.alarm for player in results[0].players)
    texts = replies(results, style, site={"verify_url": LINK})
    assert [name in text for text in texts] == [False, True, False]
    for text in texts:
        assert link in text
        assert not any(other in text for other in OTHERS)
        assert len(text.split()) <= 150
        assert ("**" in text, "[b]" in text) == (style == "markdown", style == "bbcode")


def test_anonymise_leaves_out_even_the_asker_and_no_link_is_invented(results):
    for text in replies(results, "plain", report={"anonymise": True}):
        assert NAME not in text
        assert "http" not in text


def test_a_long_notice_is_cut_to_fit(results):
    site = {"verify_url": LINK, "report_url": "https://x.test/"}
    for text in replies(results, "plain", site=site, audit={"notice": "We are sorry. " * 60})[1:]:
        assert "We are sorry." in text
        assert len(text.split()) <= 150


def test_a_reply_on_money_play_tells_the_sides_by_the_score(results):
    sides = [
        side.model_copy(update={"won": None, "score": score})
        for side, score in zip(results[2].players, (1, 4), strict=True)
    ]
    text = replying.match_reply(
        results[2].model_copy(update={"players": sides}), Settings(), "plain"
    ).text
    assert "the player behind" in text


@pytest.mark.parametrize(("points", "wins", "said"), [(1.6, -2.6, "cost"), (-1.6, 0.3, "gave")])
def test_luck_is_said_in_wins_whichever_way_it_went_in_points(results, points, wins, said):
    line = results[1].ledger.model_copy(update={"net_luck": points})
    parts = dict.fromkeys(("checker", "cube", "resignations", "rest"), 0)
    causes = Causes(matches=8, start=4, dice=wins, result=4 + wins, typical_dice=2, **parts)
    review = results[1].model_copy(update={"ledger": line, "wins": causes})
    text = replying.player_reply(review, Settings(), "plain").text
    assert f"the dice {said} you about {abs(wins)} wins" in text
    assert not re.search("lucky|luckier|1\\.6", text)


def test_a_negative_site_number_is_no_option(cli, db):
    assert "no stored match has" in cli("match", "-875", "--db", db).err


def test_the_options(cli, db):
    outcome = cli("audit", "--db", db, "--format", "bbcode", "--fail-on-alarm")
    assert (outcome.code, "[b]Dice problem found.[/b]" in outcome.out) == (4, True)
    assert cli("audit", "--db", db, "--reply", "--json").code == 2
    assert cli("audit", "--db", db, "--format", "html").code == 2


@pytest.mark.parametrize(
    ("text", "markdown", "bbcode"),
    [
        ("@admins", "`@admins`", "＠admins"),
        ("ask @staff.", "ask `@staff`.", "ask ＠staff."),
        ("evil.example/x", "`evil.example/x`", "evil．example／x"),
        ("www.x1", "`www.x1`", "www．x1"),
        ("http://10.0.0.1", "`http://10.0.0.1`", "http：／／10．0．0．1"),
        ("`@all", "`` `@all ``", "`＠all"),
        ("#news", "`#news`", "＃news"),
        ("16.7% of 1,000.", "16.7% of 1,000.", "16.7% of 1,000."),
    ],
)
def test_no_text_becomes_a_mention_or_a_link(text, markdown, bbcode):
    for style, expected in (("markdown", markdown), ("bbcode", bbcode)):
        assert forum_environment(style).from_string("{{ text }}").render(text=text) == expected


@pytest.mark.parametrize(
    "url", ["https://x.test/dice", "https://x.test/dice/", "https://x.test/dice/index.html"]
)
def test_a_page_is_linked_however_the_reports_address_is_written(url):
    settings = Settings.model_validate({"site": {"report_url": url}})
    assert report_link(settings, "players/0.html") == "https://x.test/dice/players/0.html"


@pytest.mark.parametrize("about", [None, "entry"])
def test_a_reply_stays_short_and_drops_no_unusual_figure(results, about):
    audit, review, _ = results
    question = next((each for each in audit.questions if each.name == about), None)
    odd = Figure.of_count(900, 1000, 500)
    counts = ("doubles", "entries", "shots", "race_doubles", "cube_doubles", "openings_won")
    for number in (1, 3, 6):
        dice = review.own.model_copy(update=dict.fromkeys(counts[-number:], odd))
        loaded = review.model_copy(update={"own": dice, "opponents": dice})
        text = replying.player_reply(loaded, Settings(), "plain", question).text
        assert len(text.split()) <= 150
        assert "band" not in text.lower()
        for side in unusual(player_answer(loaded).part("dice").comparison):
            assert all(line.label.lower() in text.lower() for line in side)


def test_no_alarm_is_ever_called_normal(results, golden):
    audit, review, _ = results
    assert (review.test.opponents.alarm, review.test.log_e < 5) == (True, True)
    faded = review.test.model_copy(update={"status": "review", "faded": True, "why": Why("faded")})
    quiet = review.test.model_copy(update={"status": "ok", "alarm": False})
    enough = quiet.model_copy(update={"rolls": 2400})
    days = date(2026, 9, 2), date(2026, 9, 13)
    fair = Standing(verdict="consistent")
    found = {"has_faults": True, "faulty_from": days[0], "faulty_until": days[1]}
    cases = {
        "faded": Standing(verdict="review", **found, test=faded),
        "the site's problem": Standing(verdict=audit.verdict, **found, test=quiet),
        "the site's review": Standing(verdict="review", **found, test=enough),
        "acknowledged": Standing(verdict="consistent", **found, test=enough),
        "too early": fair.with_test(quiet),
        "normal": fair.with_test(enough),
        "since a start": Standing(verdict="consistent", since=days[1], test=enough),
    }
    texts = {title: "\n".join(map(str, dice_sentences(case))) for title, case in cases.items()}
    beside = review.model_copy(update={"test": quiet, "standing": cases["the site's problem"]})
    texts["a headline beside the site's problem"] = player_answer(beside).headline
    reply = replying.player_reply(review, Settings(), "plain").text
    texts["the opponents' rolls"] = reply.split("\n")[2]
    golden("player/alarms", texts)


def test_an_unknown_question_lists_the_known(cli, db):
    assert "shots" in cli("player", "rosalind", "--about", "blots", "--db", db).err
