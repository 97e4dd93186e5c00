"""A prop as a page shows it."""

import hashlib
from collections import Counter
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from parsers.rules.position import Position, away
from pipeline.props.nominations import Mistake
from pipeline.props.payouts import standing
from pipeline.props.terms import Prop


class ShownProp(BaseModel):
    """`mistake` is set for a prop that the archive nominated."""

    model_config = ConfigDict(frozen=True)

    title: str
    prop: Prop
    mistake: Mistake | None = None
    origin: Mistake | None = Field(default=None, exclude=True, description="`mistake`, on a page")
    anchor: str | None = None
    """The id of its place in the report."""
    position: Position = Field(exclude=True)
    board: str = Field(default="", exclude=True, description="SVG, which the report draws")

    def on_page(self, board: str) -> Self:
        """As templates get it. An admin's copy of `prop.html` takes `mistake` for a cube error."""
        is_play = self.prop.dispute == "play"
        mistake = None if is_play else self.mistake
        return self.model_copy(update={"board": board, "origin": self.mistake, "mistake": mistake})

    def standing(self, needed: tuple[int, int]) -> str:
        """What a result of the game leaves each side needing."""
        return standing(needed, away(self.position))

    @property
    def cells(self) -> list[list[list[str]]]:
        return self.prop.cells


def with_anchors(props: list[ShownProp]) -> list[ShownProp]:
    """An anchor follows from what is disputed, so it outlives a change of title, order or stake."""
    seen: Counter[str] = Counter()
    anchored = []
    for shown in props:
        prop = shown.prop
        subject = " ".join((prop.xgid, prop.dispute, *(side.choice for side in prop.sides)))
        anchor = f"prop-{hashlib.sha256(subject.encode()).hexdigest()[:8]}"
        seen[anchor] += 1
        anchor += f"-{seen[anchor]}" if seen[anchor] > 1 else ""
        anchored.append(shown.model_copy(update={"anchor": anchor}))
    return anchored
