"""The accusations that the audit answers, in the players' words and by their names in `--about`."""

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
    "other": "Are the dice rigged in some other way?",
}

OWN_QUESTIONS = {
    "losing": "Why do I keep losing?",
    "leads": "Do I lose the games that I should win?",
    "jokers": "Do they always roll just what they need?",
}
"""Those that one player's matches answer, and the audit does not."""

TRUST = "trust"
"""For "the audit is run by you, so why should I believe it?", which no test answers."""
