"""Write a checked match as .xg or .bgf, by the formats' descriptions and without our readers."""

import gzip
import json
import struct
import zlib
from datetime import datetime

from parsers.rules.board import flip, force_play

MATCH, GAME, CUBE, ROLL, RESULT, END = range(6)


def _record(kind, *fields):
    record = bytearray(2560)
    record[8] = kind
    for at, layout, *values in fields:
        struct.pack_into(f"<{layout}", record, at, *values)
    return record


def _position(board):
    """Positive for the side that sees it."""
    own, other = board[:26], board[26:]
    return [-other[25], *(own[p] - other[25 - p] for p in range(1, 25)), own[25]]


def xg_records(match):
    header = match.header
    days = (header.started_at - datetime(1899, 12, 30)).total_seconds() / 86400
    records = [
        _record(
            MATCH,
            (92, "i", header.length or 99999),
            (100, "??", header.crawford_rule, header.jacoby),
            (104, "ddiid", *(rating or 1600 for rating in header.ratings), 0, 0, days),
            (416, "?", True),
            (552, "i4s", 30, b"DMLI"),
            (612, "i", 10 * header.has_cube),
            (880, "258s258s", *(name.encode("utf-16-le") for name in header.players)),
        )
    ]
    for number, game in enumerate(match.games, 1):
        setup = game.turns[0].setup if game.turns else None
        start = _position(setup.board) if setup else [0] * 26
        records.append(
            _record(GAME, (12, "ii?26b", *game.score, game.crawford, *start), (48, "i", number))
        )
        for turn, following in zip(game.turns, [*game.turns[1:], None], strict=False):
            player = 1 - 2 * turn.seat
            if turn.kind == "double":
                answer = {"take": 1, "drop": 0, "double": 2}[following.kind] if following else -1
                records.append(
                    _record(CUBE, (12, "iii", player, 1, answer), (32, "i", _cube(turn)))
                )
            elif turn.kind == "roll":
                records += _record(CUBE, (12, "iii", player, 0, -1)), _xg_roll(turn, player)
        if game.winner is not None:
            ending = {"passed": 0, "borne off": 1}.get(game.ending, 101)
            records.append(_record(RESULT, (24, "iii", 1 - 2 * game.winner, game.points, ending)))
    return records + [_record(END)] * (match.ending == "finished")


def _cube(turn):
    return (turn.cube.bit_length() - 1) * (1 - 2 * turn.owner)


def _xg_roll(turn, player):
    is_played = turn.play != "unplayed"
    steps = [point - 1 for step in turn.steps or () for point in step]
    return _record(
        ROLL,
        (9, "26b", *_position(flip(turn.board) if turn.seat else turn.board)),
        (35, "26b", *_position(force_play(turn.board, turn.steps or ()))),
        (64, "9i", player, *([*steps, -1, *[77] * 7][:8] if is_played else [0] * 8)),
        (100, "iii", turn.high, turn.low, _cube(turn)),
        (2308, "?", is_played),
    )


def xg_file(records, has_index=True):
    data = b"".join(records)
    head = struct.pack("<4s16xi", b"RGMH", 4).ljust(8232, b"\0") + b"\xff\xd8\xff\xd9"
    member = zlib.compress(data, 1)
    if not has_index:
        return head + member
    entry = struct.pack("<256p256xiiiI4x", b"temp.xg", len(data), len(member), 0, zlib.crc32(data))
    index = zlib.compress(entry)
    trailer = struct.pack("<I5i12x", zlib.crc32(member + index), 1, 1, len(index), len(member), 1)
    return head + member + index + trailer


def bgf_move(seat, red, green=7, steps=()):
    sources, targets = zip(*[*steps, *[(-1, -1)] * 4][:4], strict=True)
    move = {"player": 2 * seat - 1, "red": red, "green": green, "luck": {"luckPlain": "0.05"}}
    return move | {"from": list(sources), "to": list(targets)}


def bgf_fields(match):
    header = match.header
    start = [2, 0, 0, 0, 0, -5, 0, -3, 0, 0, 0, 5, -5, 0, 0, 0, 3, 0, 5, 0, 0, 0, 0, -2, 0, 0, 0, 0]
    games = [
        {
            "scoreGreen": game.score[0],
            "scoreRed": game.score[1],
            "isCrawford": game.crawford,
            "wonPoints": 0 if game.ending == "resigned" else game.points,
            "initial": {"cube": 1, "points": list(start)},
            "moves": [*map(_bgf_turn, game.turns)]
            + ([] if game.winner is None else [bgf_move(game.winner, 4)]),
        }
        for game in match.games
    ]
    return {
        "matchlen": header.length,
        "nameGreen": header.players[0],
        "nameRed": header.players[1],
        "date": f"{header.started_at:%Y.%m.%d}",
        "extMatchID": header.site_match_id or "",
        "useCrawford": header.crawford_rule,
        "useJacoby": header.jacoby,
        "gameMode": 0,
        "ratingGreen": int(header.ratings[0] or 0),
        "ratingRed": int(header.ratings[1] or 0),
        "finalGreen": match.score[0],
        "finalRed": match.score[1],
        "games": games,
    }


def _bgf_turn(turn):
    if turn.kind != "roll":
        return bgf_move(turn.seat, {"double": 1, "take": 2, "drop": 3}[turn.kind])
    if not turn.steps:
        return bgf_move(turn.seat, 5, steps=[(turn.low, turn.high)])
    return bgf_move(turn.seat, turn.low, turn.high, turn.steps)


def bgf_file(fields, compress=True, use_smile=True):
    line = {"format": "BGF", "version": "1.0", "compress": compress, "useSmile": use_smile}
    body = b":)\n\x01" + _smile(fields, []) if use_smile else json.dumps(fields).encode()
    return json.dumps(line).encode() + b"\n" + (gzip.compress(body, 1) if compress else body)


def _smile(value, keys):
    if isinstance(value, dict):
        pairs = (_smile_key(key, keys) + _smile(item, keys) for key, item in value.items())
        return b"\xfa" + b"".join(pairs) + b"\xfb"
    if isinstance(value, list):
        return b"\xf8" + b"".join(_smile(item, keys) for item in value) + b"\xf9"
    if isinstance(value, bool):
        return b"\x23" if value else b"\x22"
    if isinstance(value, int):
        number = 2 * value if value >= 0 else -2 * value - 1
        if number < 32:
            return bytes([0xC0 + number])
        return bytes([0x24, number >> 13, number >> 6 & 0x7F, 0x80 | number & 0x3F])
    text = value.encode()
    if not text or len(text) > 64:
        return b"\xe4" + text + b"\xfc" if text else b"\x20"
    return bytes([0x3F + len(text) if value.isascii() else 0x7E + len(text)]) + text


def _smile_key(key, keys):
    if key in keys:
        return bytes([0x40 + keys.index(key)])
    keys.append(key)
    return bytes([0x7F + len(key)]) + key.encode()
