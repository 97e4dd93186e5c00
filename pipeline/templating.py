"""The Jinja environment of the pages, the replies and the terminal."""

from pathlib import Path

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PackageLoader,
    StrictUndefined,
    select_autoescape,
)

from pipeline.errors import SettingsError
from pipeline.words import audit, match, player, sides
from pipeline.words.formats import FORMATS


def environment(overrides: Path | None = None) -> Environment:
    """Load templates from the folder `overrides` first, then ours. HTML and SVG are escaped."""
    loaders: list[BaseLoader] = [PackageLoader("pipeline.templates", "")]
    if overrides is not None:
        if not overrides.is_dir():
            raise SettingsError(f"report.templates: {overrides} is not a folder")
        loaders.insert(0, FileSystemLoader(overrides))
    jinja = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=select_autoescape(("html", "svg")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    jinja.filters |= FORMATS
    jinja.globals |= {"headlines": audit.HEADLINES, "wording": audit, "phrases": sides}
    jinja.globals |= {"player_words": player, "match_words": match}
    # A page that has others beside it replaces these two.
    jinja.globals |= dict.fromkeys(("player_page", "match_page"), lambda _: None)
    jinja.globals["month"] = FORMATS["month"]
    return jinja
