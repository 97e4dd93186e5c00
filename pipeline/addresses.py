"""Where the page of a player or a match is within the report's folder.

>>> player_address("../x"), match_address("0123456789ab")
('players/d6b96a97d147daaa.html', 'matches/0123456789ab.html')
"""

import hashlib
import re

from pipeline.privacy import private_players, writes_pages
from pipeline.settings import Settings

PLAYERS, MATCHES = "players", "matches"
MATCH_STYLE, MATCH_SCRIPT = "match.css", "match.js"
"""All matches' pages share them."""
ADDRESS = re.compile(rf"(?:{PLAYERS}|{MATCHES})/[0-9a-f]+(?:-\d+)?\.html")


def player_address(name: str) -> str:
    """A hash is safe on any file system, tells `Ann` from `ann`, and does not spell the name."""
    return f"{PLAYERS}/{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}.html"


def player_anchor(name: str) -> str:
    """Of their row on the front page. It is the same in every report."""
    return f"player-{player_address(name).removeprefix(f'{PLAYERS}/')[:12]}"


def match_address(match_id: str) -> str:
    return f"{MATCHES}/{match_id}.html"


def player_page(settings: Settings, name: str) -> str | None:
    """None for a private player, for a shared name, and where no pages are written."""
    left_out = not name or name in settings.players.shared or name in private_players(settings)
    return player_address(name) if writes_pages(settings) and not left_out else None
