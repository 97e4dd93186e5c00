"""The report's section of props, built from an archive."""

from pipeline.period import ALL_TIME
from pipeline.props.section import build_props
from pipeline.report.pages import with_boards
from pipeline.store.connection import reading
from pipeline.templating import environment


def section(settings, period=ALL_TIME):
    with reading(settings) as connection:
        return build_props(connection, settings, period)


def render(props):
    return environment().get_template("props/section.html").render(props=with_boards(props))
