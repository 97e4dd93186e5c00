"""Ways to look at a whole database, for tests that compare two."""

import duckdb

VIEWS = ("matches", "match_players", "games", "rolls", "warnings", "match_luck")


def contents(db, views=VIEWS):
    """The public views' rows, in a fixed order, to nine decimals."""
    with duckdb.connect(str(db), read_only=True) as connection:
        check_keys(connection)
        return {
            view: [
                tuple(round(cell, 9) if isinstance(cell, float) else cell for cell in row)
                for row in connection.sql(f"from {view} order by all").fetchall()
            ]
            for view in views
        }


def check_keys(connection):
    """The tables declare no keys, so this holds them to theirs."""
    keys = {
        "stored_matches": ("match_key", "match_id"),
        "seats": ("match_key, seat",),
        "stored_games": ("match_key, game",),
        "turns": ("match_key, game, turn",),
        "stored_files": ("path_key",),
        "scanned_files": ("source_key",),
    }
    for table, columns in keys.items():
        for key in columns:
            repeated = f"select {key} from {table} group by all having count(*) > 1"
            assert connection.sql(repeated).fetchall() == [], (table, key)
    for table in ("seats", "stored_games", "turns", "match_clues", "file_matches"):
        orphans = f"""select match_key from {table} anti join stored_matches using (match_key)
                      anti join removed_matches using (match_key)"""
        assert connection.sql(orphans).fetchall() == [], table
    halves = """select match_key from stored_games left join (
                    select match_key, game, count(high_die) as n from turns group by all
                ) using (match_key, game) where rolls <> coalesce(n, 0)"""
    assert connection.sql(halves).fetchall() == []
