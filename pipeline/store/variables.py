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
    """Set them as literals, since binding a parameter makes DuckDB import pandas."""
    for name, value in values.items():
        connection.execute(f"set variable {name} = {_literal(value)}::{VARIABLES[name]}")


def _literal(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, Iterable) and not isinstance(value, str):
        items = list(value)
        if all(isinstance(item, int) for item in items):
            return f"'{items}'"  # One text is parsed far faster than a long list.
        return f"[{', '.join(map(_literal, items))}]"
    return f"decode(from_hex('{str(value).encode().hex()}'))"
