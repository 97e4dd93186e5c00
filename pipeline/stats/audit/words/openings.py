"""Games that open with a double."""

from pipeline.formats import counted, number
from pipeline.stats.audit.results import DoubledOpenings

WHO_IS_AT_FAULT = (
    "The site's rules or its records may be at fault, not the dice: either it lets a game start "
    "with a double, or its records leave out each game's first roll."
)


def doubled(found: DoubledOpenings) -> str:
    return (
        f"{number(found.doubled)} of {counted(found.games, 'game')} opened with a double, which a "
        "true opening roll never is."
    )
