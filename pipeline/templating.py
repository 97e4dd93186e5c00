"""The Jinja environment of the report and the replies."""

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


def environment(overrides: Path | None = None) -> Environment:
    """Load templates from the folder `overrides` first, then ours. HTML and SVG are escaped."""
    loaders: list[BaseLoader] = [PackageLoader("pipeline.templates", "")]
    if overrides is not None:
        if not overrides.is_dir():
            raise SettingsError(f"report.templates: {overrides} is not a folder")
        loaders.insert(0, FileSystemLoader(overrides))
    return Environment(
        loader=ChoiceLoader(loaders),
        autoescape=select_autoescape(("html", "svg")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
