"""A match in a line."""

from pipeline.stats.answers.match_list import ListedMatch
from pipeline.stats.answers.words.match import kind


def listed(match: ListedMatch) -> str:
    """One line of `pipeline matches`."""
    first, second = (name or "(unnamed)" for name in match.players)
    started = (
        f"{match.started_at:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
        if match.started_at
        else "undated"
    )
    remarks = [
        kind(match.match_length),
        *(["unfinished"] if match.ending == "unfinished" else []),
        *(["simulated"] if match.is_simulated else []),
        *([f"the site's {match.site_match_id}"] if match.site_match_id else []),
    ]
    score = "{}-{}".format(*match.score)
    line = f"{match.match_id}  {started:16}  {first} {score} {second}  ({', '.join(remarks)})"
    return line.replace("\n", " ")
