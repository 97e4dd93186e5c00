"""What goes beyond the study: the split of its headline, and luck against skill."""

from pipeline.answer import Answer, Sentence, Table
from pipeline.formats import counted, number, percent, signed
from pipeline.stats.study.quantities import LuckParts, Shares
from pipeline.stats.study.results import Study
from pipeline.stats.study.words.conclusion import NO_ROLLS

_EXAMPLE = (
    "Say you roll a lucky 6-6 while you are playing better than your opponent. Far ahead, you grow "
    "careless, and finish with the higher PR. The study now counts that 6-6 as luck for “the worse "
    "player”, though you were the better one when you rolled it. The dice did nothing wrong: the "
    "label moved."
)
_PARTS = {
    "opening": (
        "The first roll of each game. Moving first is an advantage, so this is a little above zero "
        "with fair dice."
    ),
    "beforehand": (
        "Luck that came to whoever had been playing worse up to that roll. With fair dice it "
        "averages zero, however anyone plays."
    ),
    "hindsight": (
        "Luck that changed hands because later play changed who counts as worse, like that 6-6. "
        "Fair dice allow any value."
    ),
}
_DESCRIBES = (
    "The split describes, and does not judge: it covers only the matches studied, and crooked dice "
    "could leak into hindsight. The audit’s worse-so-far test asks the same question of every "
    "roll, and it alone feeds the verdict."
)
_SUM = (
    "Both players start with a 50% chance, and the winner ends with 100%. Those 50 points come "
    "from having the better rolls (luck) or the cheaper errors (skill). The rest, usually small, "
    "is the engine disagreeing with itself, as when it charges one missed double again on every "
    "turn."
)


def split_part(study: Study) -> Answer:
    parts = study.quantities.high_pr_luck_parts if study.quantities else None
    notes = ["Each is an average for a match, ± its standard error."] if parts else []
    if study.quantities and not parts:
        notes = [NO_ROLLS]
    return Answer(
        "How fair dice can do this",
        [
            Sentence(_EXAMPLE),
            Sentence("So the worse player’s luck splits exactly into three parts."),
        ],
        figures=[Sentence(f"{_part(name, parts)}. {meaning}") for name, meaning in _PARTS.items()],
        notes=[Sentence(note) for note in (*notes, _DESCRIBES)],
        key="split",
    )


def _part(name: str, parts: LuckParts | None) -> str:
    if parts is None:
        return name.capitalize()
    part = dict(parts)[name]
    error = "" if part.se is None else f" ± {number(part.se, 3)}"
    return f"{name.capitalize()}: {signed(part.mean, 3)}{error}"


def luck_and_skill_part(study: Study) -> Answer:
    found, headline, key = study.quantities, "Result = luck + skill", "luck-and-skill"
    if found is None or (sums := found.luck_and_skill) is None:
        why = "No match can be split in this way yet."
        if found:
            why = "A results table has no rolls, so its results cannot be split in this way."
        return Answer(headline, [Sentence(_SUM), Sentence(why)], key=key)
    here = (
        f"Here luck gave the winners {percent(sums.overall.luck, 0)} of that gain, and skill "
        f"{percent(sums.overall.skill, 0)}. Together they named the winner in "
        f"{number(study.n - sums.wrong_side)} of {counted(study.n, 'match')}, and explain "
        f"{percent(sums.overall.variance_explained, 0)} of the variance of the results."
    )
    shares = [_shares(str(row.match_length), row) for row in sums.by_length]
    wrong_side = found.threshold.wrong_side if found.threshold else None
    counts = (
        ("Won by the luckier player", found.luckier_won, sums.luckier_won),
        ("On the wrong side of the threshold", wrong_side, sums.wrong_side),
        (
            "Outliers: won with neither the better luck nor the lower PR",
            found.outliers.count,
            sums.outliers_by_pr,
        ),
        ("Won with neither the better luck nor the cheaper errors", None, sums.outliers),
    )
    notes = [
        "A share below zero means that the winners were behind on it, and the other had to make "
        "that up.",
        "In winning chance the threshold needs no fitting: it is luck + skill = 0. The study "
        "blames its outliers on EMG, which counts every game alike.",
    ]
    if found.outliers.count:
        notes.append(
            "Here the winner was the luckier after all, in winning chance, in "
            f"{number(sums.emg_outliers_luckier)} of {counted(found.outliers.count, 'outlier')}."
        )
    return Answer(
        headline,
        [Sentence(_SUM), Sentence(here)],
        tables=[
            Table(
                ("Length", "Matches", "Luck", "Skill", "Rest"),
                [*shares, _shares("All", sums.overall)],
                "Shares of the result",
            ),
            Table(
                ("Matches", "In EMG", "In winning chance"),
                [(label, number(emg), number(chance)) for label, emg, chance in counts],
                "The study’s counts in both units",
            ),
        ],
        notes=[Sentence(note) for note in notes],
        key=key,
    )


def _shares(label: str, row: Shares) -> tuple[str, ...]:
    return label, number(row.n), *(percent(each, 0) for each in (row.luck, row.skill, row.rest))
