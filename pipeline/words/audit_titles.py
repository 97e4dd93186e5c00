"""What the audit's questions and tests are called."""

QUESTIONS = {
    "doubles": "Are there too many doubles?",
    "runs": "Do doubles come in runs?",
    "entry": "Do I dance while they enter?",
    "shots": "Do my blots always get hit?",
    "races": "Are races stolen?",
    "trailer": "Is the trailer helped?",
    "cube": "Do the dice turn after a cube?",
    "group": "Do the bots or paying members get the rolls?",
    "ratings": "Do the dice favour weaker or stronger players?",
    "repeats": "Do rolls repeat?",
    "numbers": "Do some numbers come up too often?",
    "luck": "Do the dice know the position?",
}

_CONTEXTS = {
    "on-bar": "when on the bar",
    "contact": "while there is contact",
    "race": "in the race",
    "bear-off": "in the bear-off",
    "trailing": "when trailing",
    "leading": "when leading",
    "higher-rated": "of the higher rated",
    "lower-rated": "of the lower rated",
    "own-cube": "when owning the cube",
    "opponent-cube": "when the opponent owns the cube",
    "group": "of the listed accounts",
    "race-ahead": "when ahead without contact",
    "race-behind": "when behind without contact",
}
_MEASURES = {"doubles": "Doubles", "pips": "Pips", "luck": "Luck"}

TITLES = {
    **_MEASURES,
    "entry": "Entering from the bar",
    "shots": "Rolling a direct shot",
    **{f"face-{face}": f"A die shows {face}" for face in range(1, 7)},
    "repeats": "A roll repeats the one before",
    "opening-repeated": "The second roll repeats the opening",
    "double-after-own": "A double after one's own double",
    "double-after-opponent": "A double after the opponent's double",
    "rolls": "The 21 rolls",
    "openings": "The 15 opening rolls",
    "roll-after-roll": "Each roll after each roll",
    **{
        f"{measure}-{context}": f"{title} {words}"
        for measure, title in _MEASURES.items()
        for context, words in _CONTEXTS.items()
    },
}


def cell(roll: str, previous: str | None) -> str:
    """One cell of a table of rolls."""
    return f"{roll} after {previous}" if previous else roll
