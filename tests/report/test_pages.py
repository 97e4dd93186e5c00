"""Which pages of players and matches a report writes, keeps and removes."""

import json
import re
from datetime import datetime
from pathlib import Path

import pytest

from pipeline.addresses import match_address, player_address
from pipeline.report import write_report
from pipeline.report.folder import encoded
from pipeline.settings import load_settings
from tests.support import generator as g
from tests.support.dice_archive import give_luck, sql, store
from tests.support.golden import page_text
from tests.support.pages import NAMES, copy_club, dead_links, pages
from tests.support.paths import SAMPLES

pytestmark = pytest.mark.slow


@pytest.fixture
def out(cli, tmp_path_factory, monkeypatch):
    return copy_club(tmp_path_factory)


def configure(text):
    Path("pipeline.toml").write_text(text, encoding="utf-8")


def add_match(cli, *players):
    match = g.generate(1, 9, players=players, lengths=(1,), start=datetime(2026, 4, 1))
    assert cli("ingest", *g.write_matches(Path("new"), match)).code == 0


def holding(folder, text):
    return [
        path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()
    ]


def test_every_name_gets_a_safe_page_of_its_own(cli, out):
    addresses = [player_address(name) for name in NAMES]
    assert len({address.lower() for address in addresses}) == len(NAMES)
    assert len(pages(out)) == 2 * len(NAMES)
    for address in pages(out):
        page = (out / address).read_text()
        assert re.fullmatch(r"(players|matches)/[0-9a-f]+\.html", address)
        assert '<meta name="robots" content="noindex' in page
        assert "<b>zebedee" not in page
    review = cli("player", "Ann", "--json").json
    assert "<h1><bdi>Ann</bdi></h1>" in (out / review["page"]).read_text()
    assert review["similar_names"] == ["ann"]
    assert dead_links(out) == []


def test_no_control_character_reaches_a_page():
    assert encoded("a.html", "a\x1b[31m\x9b\u202e\n").decode() == "a�[31m��\n"


def test_only_pages_that_changed_are_written(cli, out):
    before = pages(out)
    assert cli("report", "--json").json["pages_written"] == 0
    assert pages(out) == before
    add_match(cli, "Ann", "newcomer")
    (out / player_address("CON")).unlink()
    cli("report")
    changed = {address for address, _ in pages(out).items() - before.items()}
    new_match = f"matches/{cli('matches', '--json').json[0]['match_id']}.html"
    assert changed == {new_match, *map(player_address, ["Ann", "newcomer", "CON"])}
    assert holding(out / "matches", 'href="../log/000002.txt"') == [out / new_match]
    assert 'href="../check.html"' in (out / player_address("Ann")).read_text()


def test_a_page_follows_the_archives_figures_once_they_have_moved_noticeably(cli, monkeypatch):
    """Only cyd and dee's luck changes, which moves what is typical for ann and bob."""
    monkeypatch.setattr("pipeline.stats.answers.ledger._FEW_MATCHES", 4)
    pair = g.generate(1, 1, players=("ann", "bob"), lengths=(1,))
    db = store(Path(), pair + g.generate(3, 2, players=("cyd", "dee"), lengths=(1,)))
    give_luck(db)
    sql(db, "update stored_games set plies = 0")
    match_id = cli("matches", "--player", "ann", "--json").json[0]["match_id"]
    watched = [Path("reports", each) for each in (player_address("ann"), match_address(match_id))]

    def after(factor):
        others = "match_key in (select match_key from seats where name = 'cyd')"
        sql(db, f"update turns set luck = luck * {factor} where {others}")
        cli("report")
        return [path.read_text() for path in watched]

    before = after(1)
    assert after(1.005) == before
    for new, old in zip(after(1.5), before, strict=True):
        assert page_text(new) != page_text(old)


def test_pruning_spares_what_was_given_out_and_what_is_not_ours(cli, out):
    ids = [match["match_id"] for match in cli("matches", "--json").json]
    configure('report.match_pages = 2\nsite.report_url = "https://x.test/dice"')
    assert f"<https://x.test/dice/matches/{ids[4]}.html>" in cli("match", ids[4], "--reply").out
    (out / "matches/0123456789ab.html").write_text("the admin's own")
    cli("report")
    assert cli("match", ids[5], "--json").json["page"] is None
    assert cli("match", ids[5], "--page", "--json").json["page"] == f"matches/{ids[5]}.html"
    assert dead_links(out) == []
    cli("report")
    kept = {path.stem for path in out.glob("matches/*")}
    assert kept == {*ids[:2], *ids[4:], "0123456789ab"}
    assert dead_links(out) == []


def test_a_private_player_is_on_no_page_and_an_erased_one_in_no_file(cli, out):
    (match_id, _) = (each["match_id"] for each in cli("matches", "--player", "CON", "--json").json)
    cli("match", match_id, "--page")
    configure('[players]\nprivate = ["CON", "nobody"]')
    assert holding(out, "zebedee")
    assert cli("forget", "<b>zebedee").code == 0
    assert '"nobody"' in cli("report").err
    assert holding(out, "zebedee") == []
    assert holding(out / "players", ">CON<") + holding(out / "matches", ">CON<") == []
    assert "A private player" in (out / player_address("Ann")).read_text()
    assert len(pages(out)) == 5 + 4
    assert "players.private" in cli("match", match_id, "--page").err
    assert dead_links(out) == []


def test_an_erased_name_leaves_the_admins_own_text_in_earlier_reports_too(cli, out):
    disputes = (SAMPLES / "disputes.toml").read_text().replace("Reader", "<b>Zebedee")
    disputes = disputes.replace("Too good", "<b>Zebedee's claim: too good")
    Path("disputes.toml").write_text(f'{disputes}\n[[dispute]]\ntitle = "<b>Zebedee again"')
    configure('report.disputes = "disputes.toml"\naudit.notice = "Thanks to <b>Zebedee."')
    earlier = Path(cli("report", "--period", "2026", "--json").json["report"])
    assert cli("forget", "<b>zebedee").code == 0
    assert cli("report").code == 0
    assert holding(out, "ebedee") == []
    for page in (earlier, out / "index.html"):
        assert "Erased player 1&#39;s claim" in page.read_text()
        assert "Erased player 1, who would" in page.read_text()


def test_pages_can_be_turned_off(cli, out):
    configure("report.pages = false")
    assert cli("report").code == 0
    assert (pages(out), dead_links(out)) == ({}, [])


def test_a_merged_spellings_address_leads_on_to_all_matches_with_a_page(cli, out, monkeypatch):
    monkeypatch.setattr("pipeline.report.page_source._LISTED_MATCHES", 1)
    configure('players.aliases = { Ann = ["../x"] }\nreport.match_pages = 5')
    cli("report")
    assert player_address("Ann") in (out / player_address("../x")).read_text()
    page = (out / player_address("Ann")).read_text()
    assert re.findall(r'matches/\w+.html">(\d) Mar', page) == ["6", "3", "2"]
    assert "These are 3 of your 4 matches" in page


def test_no_link_is_dead_at_any_moment(cli, out, monkeypatch):
    """A kill leaves the folder as it is after some rename or removal."""
    add_match(cli, "first newcomer", "second newcomer")
    configure('report.match_pages = 3\nplayers.private = ["CON"]')
    watched = []

    def watch(step):
        def checked(*arguments, **options):
            step(*arguments, **options)
            watched.append(dead_links(out) + dead_links(Path("fresh")))

        return checked

    for name in ("replace", "unlink"):
        monkeypatch.setattr(Path, name, watch(getattr(Path, name)))
    write_report(load_settings())
    write_report(load_settings().override("report", out=Path("fresh")))
    assert len(watched) > 30
    assert not any(watched)


def test_a_periods_report_keeps_the_disputes_and_can_keep_the_index(cli, out):
    Path("exports/disputes.toml").write_text((SAMPLES / "disputes.toml").read_text())
    cli("run", "exports")
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    result = cli("report", "--period", "2026-03", "--keep-index", "--json").json
    assert all(path.read_bytes() == data for path, data in before.items())
    disputes = json.loads(Path(result["report"]).with_suffix(".json").read_text())["props"][
        "disputes"
    ]
    assert disputes
    assert disputes == json.loads(before[out / "results.json"])["props"]["disputes"]
