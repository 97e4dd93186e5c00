"""A prop as a page shows it."""

import hashlib
from collections import Counter

from pydantic import Field

from parsers.rules.position import Position
from pipeline.props.nominations import NominatedMistake
from pipeline.props.words.nominations import deed
from pipeline.props.words.prop import Prop
from pipeline.result import Result


class ShownProp(Result):
    """`mistake` is set for a prop that the archive nominated."""

    title: str
    prop: Prop
    mistake: NominatedMistake | None = None
    anchor: str | None = None
    """The id of its place in the report."""
    position: Position = Field(exclude=True)

    @property
    def deed(self) -> str:
        return deed(self.mistake) if self.mistake else ""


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
