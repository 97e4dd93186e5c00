"""The shared formulas on literal rows, and the order that the SQL files keep."""

import re

import pytest

from pipeline.settings import Settings
from pipeline.store.connection import in_memory
from pipeline.store.variables import VARIABLES, set_variables
from tests.support.paths import ROOT


@pytest.fixture(scope="module")
def connection():
    with in_memory(Settings()) as connection:
        yield connection


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("pr(0.3::double, 25)", 6),
        ("pr(0, 0)", None),
        ("in_period(timestamp '2026-03-31 23:59', '2026-03-01', '2026-03-31')", True),
        ("in_period(timestamp '2026-04-01 00:00', '2026-03-01', '2026-03-31')", False),
        ("in_period(timestamp '2026-02-28 23:59', '2026-03-01', null)", False),
        ("in_period(null, null, null)", True),
        ("in_period(null, null, '2026-03-31')", False),
        ("in_audit(null, '2026-03-31')", True),
    ],
)
def test_macros(connection, expression, value):
    assert connection.sql(f"select {expression}").fetchall() == [(value,)]


def test_every_variable_that_sql_reads_is_listed():
    text = "".join(path.read_text() for path in (ROOT / "sql").rglob("*.sql"))
    assert set(re.findall(r"getvariable\('(\w+)'", text)) == set(VARIABLES)


def test_a_variable_holds_text_as_text(connection):
    names = ["x'); drop table turns; --", "a, b", "NULL", "雪"]
    set_variables(connection, shared_names=names)
    assert connection.sql("select getvariable('shared_names')").fetchall() == [(names,)]
