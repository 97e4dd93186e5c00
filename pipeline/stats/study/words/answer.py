"""The answer to the study: its conclusion, and in parts what that rests on."""

from collections.abc import Iterator, Sequence

from pipeline.answer import Answer, Sentence, Table, Weight
from pipeline.formats import counted, number, percent
from pipeline.period import ALL_TIME, Period
from pipeline.stats.study.limits import POWER
from pipeline.stats.study.results import Study
from pipeline.stats.study.words.comparison import comparison
from pipeline.stats.study.words.conclusion import CLAIM, conclusion
from pipeline.stats.study.words.published import tests_part
from pipeline.stats.study.words.splits import luck_and_skill_part, split_part
from pipeline.stats.study.words.worded import WordedStudy

_TERMS = (
    "The study took 317 matches from Backgammon Hub. In each, the better and the worse player are "
    "those with the lower and the higher PR (average error) in that match. Their luck is counted "
    "in EMG, where winning a single game is worth 1."
)


def study_answer(
    study: WordedStudy,
    period: Period = ALL_TIME,
    players: Sequence[str | None] = (),
    without: Sequence[str | None] = (),
) -> Answer:
    """The players are those who narrow it. Only its parts name any."""
    is_narrowed = study.source == "logged" and bool(players or without or period != ALL_TIME)
    selected = [Sentence("(Selected matches only.)", Weight.ESSENTIAL, is_in_a_part=True)]
    return Answer(
        CLAIM,
        [Sentence(paragraph, Weight.ESSENTIAL) for paragraph in conclusion(study)],
        notes=selected if is_narrowed else [],
        parts=[
            Answer(
                "The matches and main figures",
                [Sentence(_TERMS), *_matches(study, period), *_narrowing(study, players, without)],
                figures=[
                    Sentence(f"Left out: {number(each.matches)}, {each.description}.")
                    for each in study.excluded
                ],
                tables=list(_main_figures(study)),
                notes=[*_whose(study), *_control(study), *_power(study)],
                key="matches",
            ),
            split_part(study),
            luck_and_skill_part(study),
            tests_part(study),
        ],
        key=study.source,
    )


def _matches(study: Study, period: Period) -> Iterator[Sentence]:
    if study.source == "results":
        yield Sentence(
            f"The table of results: {number(study.n)} studied. These rows were copied from a "
            "site’s pages, so neither their players, the depth of their analysis nor how each "
            "match ended can be checked."
            + " They have no dates, so the period does not narrow them."
            * (period != ALL_TIME)
        )
        return
    yield Sentence(
        f"Logged matches ({period.label}): {number(study.n)} studied. "
        "Only matches that were played to a natural end count."
    )
    if study.depths:
        yield Sentence(
            f"{depth_note(study)} A deeper analysis can name the other player as the better one, "
            "and so change these results; luck does not depend on the depth."
        )
    if any(each.reason == "not_analysed" for each in study.excluded):
        yield Sentence("`pipeline analyse` adds the matches that lack PR or luck.", Weight.ADMIN)


def _narrowing(
    study: Study, players: Sequence[str | None], without: Sequence[str | None]
) -> Iterator[Sentence]:
    parts = [
        f"{word} {' or '.join(name or 'a player' for name in names)}"
        for word, names in (("of", players), ("without", without))
        if names
    ]
    if parts:
        yield Sentence(f"It is narrowed to the matches {' '.join(parts)}.")
    elif study.dominant_player:
        yield Sentence("`--without NAME` leaves a player out.", Weight.ADMIN)


def _whose(study: Study) -> Iterator[Sentence]:
    if player := study.dominant_player:
        yield Sentence(
            f"{'' if player.name else 'One player'} is in {number(player.matches)} of the "
            f"{counted(study.n, 'match')} ({percent(player.share, 0)}), so the results may say "
            "more about that player than about the site. In the study, 212 of the 317 came from "
            "two players’ histories.",
            name=player.name or "",
        )


def _control(study: WordedStudy) -> Iterator[Sentence]:
    if control := study.control:
        table = "’s table of results" if control.source == "results" else ""
        texts = (
            f"The control is a second archive{table}, studied in the same way: "
            f"{counted(control.n, 'match')}.",
            depth_note(control),
            _control_engine_note(study),
        )
        yield Sentence(" ".join(filter(None, texts)))
    if study.control_note:
        yield Sentence(study.control_note)


def _main_figures(study: Study) -> Iterator[Table]:
    if study.quantities or study.control:
        headings, *rows = comparison(study)
        yield Table(headings, rows, "The main figures")


def _power(study: Study) -> Iterator[Sentence]:
    if study.quantities:
        yield Sentence(
            "Luck is the average for a match, ± its standard error. The published errors follow "
            "from the study’s p-values."
        )
    if found := study.headline:
        yield Sentence(
            "If the published effect were real, these matches would find it "
            f"{percent(min(found.power, 0.99), 0)} of the time{' or more' * (found.power > 0.99)}; "
            f"{number(found.matches_needed)} would find it {percent(POWER, 0)} of the time."
        )


def depth_note(study: Study) -> str:
    """Empty for a table of results, which does not say."""
    if not study.depths:
        return ""
    depths = (f"{counted(each.matches, 'match')} at {each.plies}-ply" for each in study.depths)
    return f"The PR is from {', '.join(depths)}. {_engine_note(study)}".rstrip()


def _engine_note(study: Study) -> str:
    if len(study.engines) < 2:
        return ""
    return f"The PRs mix versions of the engine, which rate play differently: {_versions(study)}."


def _control_engine_note(study: Study) -> str:
    control = study.control
    if not (control and control.engines and study.engines):
        return ""
    if {each.engine for each in study.engines} == {each.engine for each in control.engines}:
        return ""
    return (
        f"The engine’s versions differ between this archive ({_versions(study)}) "
        f"and the control ({_versions(control)})."
    )


def _versions(study: Study) -> str:
    return ", ".join(
        f"{counted(each.matches, 'match')} by {each.engine or 'an unknown version'}"
        for each in study.engines
    )
