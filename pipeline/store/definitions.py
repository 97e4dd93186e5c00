"""The views and the tables of sums: what follows from the other tables, and can be made again."""

import hashlib
import re
from functools import cache
from graphlib import TopologicalSorter
from typing import NamedTuple

from pipeline.store.queries import script, scripts_in


class Definition(NamedTuple):
    name: str
    sql: str
    is_sum: bool
    uses: list[str]

    @property
    def is_by_day(self) -> bool:
        return self.name.startswith("day_")


@cache
def definitions() -> list[Definition]:
    """All of them, each after those that it uses."""
    sums = scripts_in("sums")
    texts = scripts_in("views/internal") | scripts_in("views/public") | sums
    uses = {
        name: sorted(
            set(re.findall(r"\b(?:from|join)\s+(\w+)", _code(text))) & (texts.keys() - {name})
        )
        for name, text in texts.items()
    }
    order = TopologicalSorter(uses).static_order()
    return [Definition(name, texts[name], name in sums, uses[name]) for name in order]


@cache
def digests() -> tuple[str, str]:
    """Of all the definitions, and of those that the stored sums rest on."""
    needed = {each.name for each in definitions() if each.is_sum}
    for each in reversed(definitions()):
        if each.name in needed:
            needed.update(each.uses)
    return _digest(definitions()), _digest([each for each in definitions() if each.name in needed])


def _digest(some: list[Definition]) -> str:
    texts = [script("macros"), *(each.sql for each in sorted(some))]
    return hashlib.sha256("".join(map(_code, texts)).encode()).hexdigest()


def _code(sql: str) -> str:
    return " ".join(re.sub("--.*", "", sql).split())
