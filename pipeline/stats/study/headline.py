"""What the study's findings come to on this archive."""

import math

from scipy import special

from pipeline.stats import binomial
from pipeline.stats.study.limits import LEVEL, POWER, PUBLISHED_LUCK
from pipeline.stats.study.quantities import LuckParts, Mean, Quantities
from pipeline.stats.study.results import Cause, Headline, LesserFindings, StudyTest

_PUBLISHED_SD = 2.033  # From its mean, its p-value and its 317 matches.
_MATCHES_FOR_A_SPREAD = 30
"""With fewer, a standard deviation or error is too unsure to plan or to argue from."""
_CLEARLY_ABOVE, _NEAR_ZERO = 2.58, 1.96
"""In standard errors: a part of the split is named as the cause at 1%, and cleared at 5%."""


def headline(found: Quantities) -> Headline | None:
    """Test 3 decides whether it recurs, as it did in the study."""
    luck = found.high_pr_luck
    if luck.p_one_sided is None or luck.sd is None or luck.se is None:
        return None
    n = found.n
    reach = luck.se * float(special.stdtrit(luck.df, 1 - LEVEL / 2))
    sd = luck.sd if n >= _MATCHES_FOR_A_SPREAD else max(luck.sd, _PUBLISHED_SD)
    critical, effect = -float(special.ndtri(LEVEL)), PUBLISHED_LUCK / sd
    needed = math.ceil(((critical + special.ndtri(POWER)) / effect) ** 2)
    return Headline(
        recurs=luck.p_one_sided < LEVEL,
        mean=luck.mean,
        low=luck.mean - reach,
        high=luck.mean + reach,
        power=special.ndtr(effect * math.sqrt(n) - critical),
        matches_needed=needed,
        large_enough=n >= needed,
        cause=_cause(found.high_pr_luck_parts) if n >= _MATCHES_FOR_A_SPREAD else None,
    )


def _cause(parts: LuckParts | None) -> Cause | None:
    """The part that a positive total can be put down to."""
    if parts is None:
        return None
    if _score(parts.beforehand) > _CLEARLY_ABOVE:
        return "beforehand"
    if abs(_score(parts.beforehand)) > _NEAR_ZERO:
        return None
    opening, hindsight = parts.opening.mean, parts.hindsight.mean
    if _score(parts.hindsight) > _CLEARLY_ABOVE and hindsight >= opening:
        return "hindsight"
    if _score(parts.opening) > _CLEARLY_ABOVE and opening > parts.beforehand.mean + hindsight:
        return "opening"
    return None


def _score(part: Mean) -> float:
    return part.mean / part.se if part.se else 0.0


def lesser_findings(found: Quantities | None, tests: list[StudyTest]) -> LesserFindings:
    """The study's other claims. A significant trend the other way is not its trend."""
    if found is None:
        return LesserFindings()
    n = found.n
    wins = binomial.at_least(found.luckier_won, n, 0.5)
    falls = found.regression is not None and found.regression.slope.estimate < 0
    return LesserFindings(
        luckier_wins=bool(wins < LEVEL) if 0.5**n < LEVEL else None,
        single_games_differ=tests[5].significant,
        luck_follows_skill_gap=tests[7].significant and falls,
    )
