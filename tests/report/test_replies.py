"""Answers to paste into a forum."""

import pytest

from pipeline.errors import SettingsError
from pipeline.report.replies import match_reply, player_reply, site_reply
from pipeline.settings import Settings
from pipeline.stats.audit import run_audit
from pipeline.stats.match import review_match
from pipeline.stats.player import review_player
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
        assert len(text.split()) < 400
        assert ("**" in text, "[b]" in text) == (style == "markdown", style == "bbcode")


def test_anonymise_leaves_out_even_the_asker_and_no_link_is_invented(results):
    for text in replies(results, "plain", report={"anonymise": True}):
        assert NAME not in text
        assert "http" not in text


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
