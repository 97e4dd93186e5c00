"""What the board on a match's page says. Its script fills in the braces.

A key with a space, like the three cube actions, is what `plays.play_made` calls that turn.
"""

VIEWER_WORDS = {
    "turn": "Game {game}, turn {number}",
    "end": "The end of game {game}",
    "plays": "{name} rolls {roll} and plays {play}.",
    "no move": "{name} rolls {roll} and cannot move.",
    "not played": "{name} rolls {roll} and does not play it.",
    "not in the log": "{name} rolls {roll}. The play is not in the log.",
    "doubles": "{name} doubles to {cube}.",
    "takes": "{name} takes.",
    "passes": "{name} passes.",
    "lucky": "The roll was better than average, by {worth}.",
    "unlucky": "The roll was worse than average, by {worth}.",
    "average": "The roll changed next to nothing.",
    "missedDouble": "Not doubling first cost {worth}.",
    "cubeError": "The engine judges that an error, costing {worth}.",
    "playError": "Against the engine’s best, the play gave up {worth}.",
    "noError": "No error to speak of.",
    "noBoard": "The position is unknown, since an earlier play is missing or illegal.",
    "share": "{size}% of the match",
    "points": "{size} points",
    "score": "{score} of {length}",
    "money": "{score} won",
    "pips": "{pips} pips",
    "point": "{count} on {point}",
    "bar": "{count} on the bar",
    "off": "{count} off",
    "copy": "Copy",
    "copied": "Copied",
}
