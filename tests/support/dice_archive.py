"""Generated matches in a real database, for the tests of the audit."""

from datetime import datetime

import duckdb

from pipeline.ingest import ingest
from pipeline.period import ALL_TIME, before
from pipeline.settings import Settings
from pipeline.stats.audit.run import audit_up_to
from pipeline.stats.audit.words.worded import WordedAudit
from pipeline.store import sums
from pipeline.store.connection import reading
from tests.support.generator import extra_doubles, generate, only_when, write_matches


def store(folder, matches, name="archive.duckdb"):
    """Write the matches as files, ingest them, and return the database's path."""
    db = folder / name
    exports = folder / f"exports-{len(list(folder.glob('exports-*')))}"
    write_matches(exports, matches)
    assert not ingest(Settings(db=db), [exports]).rejections
    return db


def fortnight(year, players):
    """The first 20 days of November, with 23% doubles from the 3rd to the 16th."""
    dice = only_when(lambda s: 3 <= s.started_at.day <= 16, extra_doubles(0.075))
    return generate(60, 12, dice, players=players, start=datetime(year, 11, 1), days=20)


def audit_of(db, until=None, previous_until=None, **sections):
    """Of all matches or of those before the day `until`, and also before `previous_until`."""
    settings = Settings.model_validate({"db": db, **sections})
    period, previous = (day and before(day.date()) for day in (until, previous_until))
    with reading(settings) as connection:
        return WordedAudit.of(audit_up_to(connection, settings, period or ALL_TIME, previous))


def sql(db, statement):
    """Run a statement. After one that writes, the stored sums follow."""
    with duckdb.connect(db) as connection:
        rows = connection.execute(statement).fetchall()
        if statement.lstrip().startswith(("update", "delete", "insert")):
            connection.execute("insert into stale_sums select match_key from stored_matches")
            sums.catch_up(connection)
        return rows


PIPS = "if(high_die = low_die, 4 * high_die, high_die + low_die)"


def give_luck(db, luck=f"({PIPS} - 49 / 6) / 20"):
    """Store luck without the engine. By default it is the pips, centred, so its mean is zero."""
    sql(
        db,
        f"""update turns set luck = {luck} where kind = 'roll';
            update turns set luck_min = (3 - 49 / 6) / 20, luck_max = (24 - 49 / 6) / 20
            where kind = 'hidden';
            update stored_games set has_luck = true, has_luck_range = true""",
    )


def ordinary_rolls(matches, player=None):
    """Each roll after an opening, with its match and game."""
    return [
        (match, game, turn)
        for match in matches
        for game in match.games
        for turn in game.turns
        if turn.kind == "roll" and not turn.is_opening
        if player in (None, match.header.players[turn.seat])
    ]


def entry_chance(turn):
    """The chance of entering against one to five closed points, read off the board. Else None."""
    closed = [die for die in range(1, 7) if turn.board[26 + die] > 1]
    return 1 - (len(closed) / 6) ** 2 if turn.board[25] and 0 < len(closed) < 6 else None


def enters(turn):
    return turn.board[26 + turn.high] < 2 or turn.board[26 + turn.low] < 2


def pips_of(turn):
    return 4 * turn.high if turn.high == turn.low else turn.high + turn.low
