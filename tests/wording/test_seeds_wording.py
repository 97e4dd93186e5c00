"""What a check against a seed says, for each outcome and each kind of proof."""

from parsers.seeds.schemes import read_seed
from pipeline.render.terminal import as_text
from pipeline.seeds.compare import compare
from pipeline.seeds.words import seed_answer
from tests.support.seeded import COMMITMENT, SEED, altered, dice_of, played


def test_each_outcome(golden):
    one = dice_of("mersenne", "1")
    listed = " ".join(f"{first}{second}" for first, second in one[:40])
    mixed = "hmac", SEED, COMMITMENT, ("a", "b")
    cases = {
        "agrees": (played(one), ("mersenne", "1")),
        "unfinished": (played(one, length=7), ("mersenne", "1")),
        "differs": (played(altered(one, 20)), ("mersenne", "1")),
        "no fit": (played(one), ("mersenne", "2")),
        "committed": (played(dice_of("hmac", SEED)), ("hmac", SEED, COMMITMENT)),
        "nobody chose": (played(dice_of(*mixed)), mixed),
        "short match": (played(dice_of("hmac", SEED)), ("hmac", SEED)),
        "broken commitment": (played(dice_of("hmac", SEED)), ("hmac", SEED, "0" * 64)),
        "listed": (played(one), ("list", listed)),
        "list too short": (played(one), ("list", listed[:59])),
    }
    checks = {title: compare(match, read_seed(*seed))[0] for title, (match, seed) in cases.items()}
    golden(
        "seeds",
        {title: as_text(seed_answer(check, ("ana", "bob"))) for title, check in checks.items()},
    )
