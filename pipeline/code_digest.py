"""Which code made a result, so that nothing kept from before an upgrade is taken for current."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

_SUFFIXES = (".py", ".sql", ".html", ".css", ".js", ".jinja")


@cache
def code_digest() -> str:
    """Of our Python, SQL and templates. Unlike the version, nobody can forget to change it."""
    digest = hashlib.sha256()
    for package in ("pipeline", "pipeline.sql", "pipeline.templates"):
        for path in sorted(Path(str(files(package))).rglob("*")):
            if path.suffix in _SUFFIXES:
                digest.update(path.read_bytes())
    return digest.hexdigest()
