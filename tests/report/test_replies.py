"""Answers to paste into a forum."""

import pytest

from pipeline.errors import SettingsError
from pipeline.report.replies import match_reply, player_reply, render_reply, report_link, site_reply
from pipeline.settings import Settings
from pipeline.stats.audit import run_audit
from pipeline.stats.history import LuckAndSkill
from pipeline.stats.match import review_match
from pipeline.stats.player import review_player
from pipeline.stats.sides import Figure
from pipeline.store.connection import reading
from pipeline.words import sides as phrases
from pipeline.words.player import dice_answer, weighed_luck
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
        return run_audit(connection, settings), player, match


def replies(results, style, **sections):
    settings = Settings.model_validate(sections)
    writers = site_reply, player_reply, match_reply
    return [write(result, settings, style) for write, result in zip(writers, results, strict=True)]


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
    text = match_reply(results[2].model_copy(update={"players": sides}), Settings(), "plain")
    assert f"player behind {sides[0].doubles.observed:.0f} of" in text


def test_luck_that_came_at_the_wrong_time_is_explained(results):
    def said(net_luck, wins):
        line = results[1].ledger.model_copy(update={"net_luck": net_luck, "chance": 0.3})
        review = results[1].model_copy(update={"ledger": line})
        return weighed_luck(review, LuckAndSkill(1, -0.5, wins, 0))

    assert said(1.6, -0.31).endswith("the dice cost you about 0.3 wins.")
    assert said(-1.6, 0.31).endswith("the dice gave you about 0.3 wins.")
    assert (said(-1.6, -0.31), said(1.6, -0.04)) == (None, None)


def test_a_negative_site_number_is_no_option(cli, db):
    assert "no stored match has" in cli("match", "-875", "--db", db).err


def test_a_template_can_be_overridden(results, tmp_path):
    (tmp_path / "replies").mkdir()
    (tmp_path / "replies/player.jinja").write_text("{{ 'Hi' | bold }} {{ name }}")
    assert replies(results, "bbcode", report={"templates": tmp_path})[1].startswith(
        "[b]Hi[/b] ［url"
    )
    (tmp_path / "replies/player.jinja").write_text("{{ nothing }}")
    with pytest.raises(SettingsError, match=r"player\.jinja.*nothing"):
        replies(results, "plain", report={"templates": tmp_path})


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
def test_no_text_becomes_a_mention_or_a_link(tmp_path, text, markdown, bbcode):
    (tmp_path / "replies").mkdir()
    (tmp_path / "replies/any.jinja").write_text("{{ notice }}")
    settings = Settings.model_validate(
        {"report": {"templates": tmp_path}, "audit": {"notice": text}}
    )
    assert render_reply("any", settings, "markdown").strip() == markdown
    assert render_reply("any", settings, "bbcode").strip() == bbcode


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
        text = player_reply(loaded, Settings(), "plain", question)
        assert len(text.split()) <= 150
        assert "band" not in text.lower()
        for side in phrases.figures(loaded):
            assert all(line.label.lower() in text.lower() for line in phrases.unusual(side))


def test_an_alarm_on_the_opponents_rolls_is_never_called_normal(results):
    audit, review, _ = results
    assert (review.test.opponents.alarm, review.test.log_e < 5) == (True, True)
    text = player_reply(review, Settings(), "plain")
    assert "We found a problem with the dice in your matches. Your opponents' " in text
    faded = review.test.model_copy(update={"status": "review", "faded": True})
    assert "has faded, but stays on record" in dice_answer(faded, "consistent")
    quiet = review.test.model_copy(update={"status": "ok", "alarm": False})
    assert "a problem with the site's dice" in dice_answer(quiet, audit.verdict)
    assert "has acknowledged a finding" in dice_answer(quiet, "consistent", has_faults=True)


def test_about_answers_one_question(cli, db):
    text = cli("player", "rosalind", "--about", "shots", "--reply", "--db", db).out
    assert "**Do my blots always get hit?**" in text
    assert "- Direct shots rolled: you " in text
    assert "interval" not in text
    assert "shots" in cli("player", "rosalind", "--about", "blots", "--db", db).err
