"""The settings of the audit and of players' names."""

from datetime import date

import pytest

from pipeline.errors import SettingsError
from pipeline.settings import load_settings


@pytest.fixture
def load(tmp_path):
    def read(text):
        (tmp_path / "pipeline.toml").write_text(text, encoding="utf-8")
        return load_settings(tmp_path / "pipeline.toml")

    return read


def test_a_group_takes_names_alone_or_with_dates(load):
    group = load('audit.group = ["Zoe\u0308  b", {name = "ann", from = 2026-01-02}]').audit.group
    assert [(member.name, member.since) for member in group] == [
        ("Zoë b", None),
        ("ann", date(2026, 1, 2)),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('players.aliases = {a = ["x"], b = ["x"]}', "'x' stands for both 'a' and 'b'"),
        ('players.aliases = {a = ["b"], b = ["c"]}', "'b' stands for both"),
        ('players.aliases = {a = ["Deleted player"]}', "shared name"),
        ("audit.start = 0", "audit.start: write a date"),
        ('audit.ratings = "after"', "audit.ratings"),
        ('audit.group = [{name = "a", from = 2026-02-01, until = 2026-01-01}]', "after `until`"),
        ('audit.acknowledged = [{review = "rolls", reason = " "}]', "reason"),
        ('audit.acknowledged = [{review = "replays", reason = "an event"}]', "needs `until`"),
    ],
)
def test_wrong_settings_are_refused_with_the_cause(load, text, cause):
    with pytest.raises(SettingsError, match=cause):
        load(text)


def test_the_site_tests_fit_their_sixty_slots(cli, tmp_path):
    cli("ingest", tmp_path)
    tests = cli("audit", "--json").json["tests"]
    assert 0 < len(tests) <= 60
    assert {test["threshold"] for test in tests} == {12_000}
