"""Games that stand in two different matches of the same players, and count once."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from duckdb import DuckDBPyConnection

from pipeline.ingest.duplicates.sameness import trusted
from pipeline.store.matches import load_outlines
from pipeline.store.outline import TELLING_ROLLS, TOKEN, Outline, first_rolls
from pipeline.store.sums import mark_stale
from pipeline.store.tables import incoming, key_list


def neighbours(connection: DuckDBPyConnection, keys: Collection[int]) -> set[int]:
    """The stored matches that share a run of rolls with one of these, which are among them."""
    found = connection.sql(
        f"""select distinct match_key from match_clues
            where match_key >= 0 and clue in (select clue from match_clues
                                              where kind = 'rolls' and {key_list(keys)})"""
    )
    return {key for (key,) in found.fetchall()}


def mark_repeats(
    connection: DuckDBPyConnection,
    keys: Collection[int],
    loaded: Mapping[int, Outline] | None = None,
) -> None:
    """Decide anew which games of these matches are repeats. `loaded` spares reading those again."""
    wanted = neighbours(connection, keys) if keys else set()
    outlines = {key: each for key, each in (loaded or {}).items() if key in wanted}
    if lacking := wanted - outlines.keys():
        outlines |= load_outlines(connection, lacking)
    repeats = find_repeats(outlines)
    marks = [
        {"key": key, "number": number, "repeated": (key, number) in repeats}
        for key in outlines.keys() & keys
        for number in range(1, len(outlines[key].games) + 1)
    ]
    if not marks:
        return
    with incoming(connection, marks):
        changed = connection.execute(
            """update stored_games set is_repeat = repeated from incoming
               where match_key = key and game = number and is_repeat <> repeated
               returning match_key"""
        ).fetchall()
    mark_stale(connection, (key for (key,) in changed))


def find_repeats(outlines: Mapping[int, Outline]) -> set[tuple[int, int]]:
    """The (key, game) of each game that another match of the same players holds at least as fully.

    Of equal games the earliest is kept, whatever the order in which they came.
    """
    groups = defaultdict(list)
    for key, outline in outlines.items():
        when = (outline.started_at is None, str(outline.started_at), outline.fingerprint)
        for number, game in enumerate(outline.games, 1):
            if opening := first_rolls(game.trail, TELLING_ROLLS):
                names = outline.names[::-1] if game.starter else outline.names
                groups[names, opening].append((-len(game.trail), when, number, key, game.trail))
    repeats = set()
    for group in groups.values():
        # The match of a kept game, by the hash of each beginning of it, and of all that is trusted.
        begun: dict[int, int] = {}
        broken_off: dict[int, int] = {}
        for _, _, number, key, trail in sorted(group) if len(group) > 1 else ():
            known = trusted(trail)
            beginnings = [hash(known[:end]) for end in range(0, len(known) + 1, TOKEN)]
            holders = {begun.get(beginnings[-1]), *map(broken_off.get, beginnings)}
            if holders - {None, key}:
                repeats.add((key, number))
                continue
            for beginning in beginnings:
                begun.setdefault(beginning, key)
            if known != trail:
                broken_off.setdefault(beginnings[-1], key)
    return repeats
