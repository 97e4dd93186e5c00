"""What must be said beside the search's figure, which is of one pattern among thousands."""

from pipeline.formats import number
from pipeline.stats.audit.search_cells import CONTEXTS, SCORES, SELECTIONS

_PATTERNS = number(len(SCORES) * len(CONTEXTS) * len(SELECTIONS))

AFTER_A_FAULT = f" Of the {_PATTERNS} patterns that we search for, this one fits best."
BEFORE_AN_EXAMPLE = f"We search for {_PATTERNS} more patterns, and none raised an alarm."
ITS_LIMITS = (
    "That is one pattern as an example. A rig that touches only a few rolls or accounts can pass."
)
