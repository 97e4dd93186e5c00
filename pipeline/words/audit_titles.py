"""What the audit's questions and tests are called."""

QUESTIONS = {
    "doubles": "Are there too many doubles?",
    "runs": "Do doubles come in runs?",
    "entry": "Do I dance while they enter?",
    "shots": "Do my blots always get hit?",
    "races": "Are races stolen?",
    "openings": "Does one side win the opening roll too often?",
    "trailer": "Is the trailer helped?",
    "comeback": "Do the dice help whoever is losing the game?",
    "cube": "Do the dice turn after a cube?",
    "foresight": "Does the doubler know the next roll?",
    "group": "Do the bots or paying members get the rolls?",
    "ratings": "Do the dice favour weaker or stronger players?",
    "newcomers": "Are new or losing players helped, to keep them playing?",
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
    "open-race": "in an open race",
    "open-behind": "when behind in an open race",
    "open-ahead": "when ahead in an open race",
}
_FAVOURED = {
    "losing": "whoever is losing the game",
    "behind": "whoever is behind in the race",
    "newcomer": "newcomers",
    "returning": "players back after a month away",
    "lost-two": "players who lost their last two",
    "worse": "whoever has played worse so far",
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
    "opening-won": "Who wins the opening roll",
    "comeback": "Help for whoever is losing",
    "retention": "Help for new, returning and losing players",
    "worse-so-far": "Help for whoever has played worse so far",
    "after-double": "A good roll for the doubler, just after a take",
    # The parts of those tests, and of a player's second test.
    "opening-group": "The listed accounts win the opening roll",
    "opening-trailing": "The trailer wins the opening roll",
    "opening-lower-rated": "The lower rated wins the opening roll",
    "opening-newcomer": "A newcomer wins the opening roll",
    "opening-after-loss": "The last game's loser wins the opening roll",
    "after-group-double": "A good roll for a listed account, just after its double is taken",
    **{
        f"{measure}-for-{side}": f"{_MEASURES[measure]} in favour of {words}"
        for measure in ("luck", "pips")
        for side, words in _FAVOURED.items()
    },
    **{f"opponents-{key}": f"Opponents' {title.lower()}" for key, title in _MEASURES.items()},
    "opponents-entry": "Opponents' entries from the bar",
    "net-luck": "Luck against the opponents'",
    "net-pips": "Pips against the opponents'",
    "openings-won": "Opening rolls won",
    "after-own-double": "Good rolls just after doubling",
    **{
        f"{measure}-{context}": f"{title} {words}"
        for measure, title in _MEASURES.items()
        for context, words in _CONTEXTS.items()
    },
}


def cell(roll: str, previous: str | None) -> str:
    """One cell of a table of rolls."""
    return f"{roll} after {previous}" if previous else roll
