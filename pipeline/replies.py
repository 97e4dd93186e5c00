"""The replies about dice, each with what an admin's own template is given."""

from pipeline.answer import Answer, Weight
from pipeline.dice_log.chain import published_code
from pipeline.dice_log.parts import CHECK_PAGE
from pipeline.dice_log.words import trust_answer
from pipeline.formats import Style
from pipeline.privacy import private_players
from pipeline.render.replies import Reply, render_reply
from pipeline.settings import Settings
from pipeline.stats.answers.words.match import WordedMatchReview, match_answer, occasion, roles
from pipeline.stats.answers.words.player import WordedPlayerReview, player_answer
from pipeline.stats.audit.results import Question
from pipeline.stats.audit.words.verdict import answer_about, audit_answer
from pipeline.stats.audit.words.worded import WordedAudit


def site_reply(
    audit: WordedAudit, settings: Settings, style: Style, question: Question | None = None
) -> Reply:
    """The verdict on the site's dice, or the answer to one question. It names no player."""
    answer = answer_about(audit, question) if question else audit_answer(audit, settings.site.name)
    place = f"#question-{question.name}" if question else ""
    return render_reply("site", settings, style, place, answer=answer, audit=audit)


def about_trust(settings: Settings) -> Answer:
    """It promises a log only if a report has written one."""
    return trust_answer(settings.report.log, published_code(settings.report.out) is not None)


def trust_reply(audit: WordedAudit, settings: Settings, style: Style) -> Reply:
    answer = about_trust(settings)
    place = CHECK_PAGE if answer.key else ""
    reply = render_reply("site", settings, style, place, answer=answer, audit=audit)
    advice = (each.text for each in answer.sentences if each.weight == Weight.ADMIN)
    return reply._replace(warning=reply.warning or next(advice, None))


def player_reply(
    review: WordedPlayerReview,
    settings: Settings,
    style: Style,
    about: Question | str | None = None,
) -> Reply:
    """The answer to one player, who is named unless the settings anonymise."""
    name = None if settings.report.anonymise else review.name
    public = [
        each for each in review.similar_names if name and each not in private_players(settings)
    ]
    review = review.model_copy(update={"similar_names": public})
    answer = player_answer(review, settings.audit.notice, about)
    page = review.page or ""
    page += f"#{answer.key}" if page and answer.key else ""
    return render_reply("player", settings, style, page, answer=answer, review=review, name=name)


def match_reply(review: WordedMatchReview, settings: Settings, style: Style) -> Reply:
    answer, page = match_answer(review, roles(review), settings.audit.notice), review.page or ""
    given = {"answer": answer, "review": review, "occasion": occasion(review)}
    return render_reply("match", settings, style, page, **given)
