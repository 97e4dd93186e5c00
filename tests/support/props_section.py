"""The report's section of props, built from an archive."""

from pipeline.period import ALL_TIME
from pipeline.render.templates import page_environment
from pipeline.report.props_section import build_props
from pipeline.store.connection import reading


def section(settings, period=ALL_TIME):
    with reading(settings) as connection:
        return build_props(connection, settings, period)


def render(props):
    return (
        page_environment(None)
        .get_template("props/section.html")
        .render(props=props, match_page=lambda _: None)
    )
