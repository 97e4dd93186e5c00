"""The two parties to a dispute."""

from pipeline.props.disputes import Side


def called(side: Side) -> str:
    return side.name or f"the side that would {side.choice}"


def subject(side: Side) -> str:
    """To open a sentence."""
    if side.name:
        return f"{side.name}, who would {side.choice},"
    return f"The side that would {side.choice}"
