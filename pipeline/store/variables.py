"""The session variables that views read with getvariable(). One that is not set is NULL."""

from collections.abc import Iterable

from duckdb import DuckDBPyConnection

VARIABLES = {
    # The settings, on every connection.
    "alias_spellings": "varchar[]",
    "alias_players": "varchar[]",  # The player behind each of those spellings.
    "shared_names": "varchar[]",
    "resign_chance": "double",
    # The keys of the matches that the view of that name keeps.
    "chosen_matches": "integer[]",
    "chosen_players": "varchar[]",  # The players whom the view chosen_seats keeps.
    # What the audit covers. The days are included.
    "audit_start": "date",
    "audit_until": "date",
    "audit_previous_until": "date",
    "audit_ratings": "varchar",
    "audit_group_names": "varchar[]",
    "audit_group_from": "date[]",
    "audit_group_until": "date[]",
    "audit_off_the_bar": "varchar",  # If set, a scan leaves out the rolls from the bar.
    # The search for replays.
    "audit_passes": "integer",
    "audit_pass": "integer",
    "audit_repeated_runs": "ubigint[]",
}


def set_variables(connection: DuckDBPyConnection, **values: object) -> None:
    for name, value in values.items():
        kind = VARIABLES[name]
        if isinstance(value, Iterable) and not isinstance(value, str):
            value = list(value)
        if isinstance(value, list) and kind in ("integer[]", "ubigint[]"):
            connection.execute(f"set variable {name} = {integer_list(value, kind)}")
        else:
            connection.execute(f"set variable {name} = ?::{kind}", [value])


def integer_list(numbers: Iterable[int], kind: str = "integer[]") -> str:
    """As SQL. One text is parsed far faster than a long list."""
    return f"'{list(map(int, numbers))}'::{kind}"
