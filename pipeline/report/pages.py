"""The content as text: the front page and the JSON."""

import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from jinja2 import Environment, TemplateSyntaxError
from jinja2.bccache import Bucket, BytecodeCache
from markupsafe import Markup, escape

from pipeline.content.addresses import player_address
from pipeline.content.gather import Content
from pipeline.errors import PipelineError, SettingsError
from pipeline.props.section import PropsSection
from pipeline.props.shown import ShownProp
from pipeline.report.board import draw_board
from pipeline.report.charts.front_page import Charts
from pipeline.report.folder import Earlier, Stamp
from pipeline.report.funnels import funnels
from pipeline.stats.players import PlayerRow
from pipeline.templating import environment
from pipeline.words.formats import FORMATS, typeset

_MAX_PLAYERS = 2000


class _Compiled(BytecodeCache):
    """Compiling takes longer than rendering, and a run can write several reports."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _Compiled()


def load_templates(overrides: Path | None) -> tuple[Environment, list[str]]:
    """The environment, and the names of our templates that the admin's replace."""
    templates = environment(overrides)
    templates.bytecode_cache = _COMPILED
    templates.filters |= {name: _for_the_page(each) for name, each in FORMATS.items()}
    templates.filters["prose"] = _prose
    # Trimming would join a sentence that ends at a tag to the one on the next line.
    templates.trim_blocks = templates.lstrip_blocks = False
    if overrides is None:
        return templates, []
    replaced = [name for name in environment().list_templates() if (overrides / name).is_file()]
    for name in replaced:
        if not name.startswith("replies/"):  # Those have filters of their own.
            with blaming(overrides, name):
                templates.get_template(name)
    return templates, replaced


def _for_the_page(plain: Callable[..., str]) -> Callable[..., str]:
    return lambda *values, **options: typeset(plain(*values, **options))


def _prose(text: str) -> Markup:
    """A shared sentence in the page's typography, with its `commands` set as code."""
    html = re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(typeset(text))))
    return Markup(re.sub(r" (=|&lt;) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", html))


@contextmanager
def blaming(overrides: Path | None, name: str = "") -> Iterator[None]:
    """Turn whatever the admin's templates raise into a SettingsError that names the place."""
    try:
        yield
    except Exception as error:
        if overrides is None or isinstance(error, PipelineError):
            raise
        place = str(overrides / name)
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).absolute().is_relative_to(overrides.absolute()):
                place = f"{frame.filename}:{frame.lineno}"
        if isinstance(error, TemplateSyntaxError):
            cause = error.message
        elif isinstance(error, UnicodeDecodeError):
            cause = "it is not saved as UTF-8"
        else:
            cause = f"{type(error).__name__}: {error}"
        raise SettingsError(
            f"{place}: broken template: {str(cause).rstrip('.')}. No report was written."
        ) from error


def render_page(
    templates: Environment,
    content: Content,
    charts: Charts,
    stamp: Stamp,
    stem: str,
    earlier: Sequence[Earlier],
) -> str:
    stamps = (page.stamp for page in earlier if page.stamp and page.stamp.period == stamp.period)
    content = content.model_copy(update={"props": with_boards(content.props)})
    listed = _listed(content.players)
    templates.globals["player_anchor"] = _player_anchor
    page = templates.get_template("report/page.html").render(
        report=content,
        audit=content.audit,
        period=content.period,
        props=content.props,
        charts=charts,
        listed_players=listed,
        other_players=_others(content, listed),
        funnels=funnels(content.players),
        made_at=stamp.made_at,
        stem=stem,
        earlier=earlier,
        last_report=next(stamps, None),
    )
    return page + stamp.comment()


def with_boards(props: PropsSection) -> PropsSection:
    """The section with each prop's board drawn."""

    def drawn(shown: Sequence[ShownProp]) -> list[ShownProp]:
        return [each.on_page(draw_board(each.position)) for each in shown]

    parts = {"disputes": drawn(props.disputes), "nominations": drawn(props.nominations)}
    return props.model_copy(update=parts)


def _listed(players: Sequence[PlayerRow]) -> list[PlayerRow]:
    """Those with an alarm, then the most active."""
    return sorted(players, key=lambda row: not (row.dice and row.dice.alarm))[:_MAX_PLAYERS]


def _others(content: Content, listed: Sequence[PlayerRow]) -> dict[str, PlayerRow | None]:
    """Those past the table's cap, and with None those who played only before the period."""
    everyone: dict[str, PlayerRow | None] = {test.name: None for test in content.audit.players}
    everyone |= {row.name: row for row in content.players}
    names = everyone.keys() - {row.name for row in listed}
    return {name: everyone[name] for name in sorted(names, key=lambda n: (n.casefold(), n))}


def _player_anchor(name: str) -> str:
    """The same in every report, and without the name."""
    return f"player-{Path(player_address(name)).stem[:12]}"


def results_json(content: Content, stamp: Stamp) -> str:
    """One object, joined as text: parsing it again would cost more than making it."""
    head = stamp.model_dump_json(include={"made_at", "verdict", "rolls", "matches"})
    return f"{head.removesuffix('}')},{content.model_dump_json().removeprefix('{')}\n"
