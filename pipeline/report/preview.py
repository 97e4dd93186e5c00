"""The picture of the verdict, which only the live front page refers to."""

import hashlib

from jinja2 import Environment

from pipeline.formats import counted, long_date
from pipeline.render.replies import report_link
from pipeline.render.verdict_picture import SIZE, verdict_picture
from pipeline.settings import Settings
from pipeline.stats.audit.results import Audit
from pipeline.stats.audit.words.opening import headline, tone

PICTURE = "verdict.png"
_QUESTION = "Are the dice fair?"


def draw_verdict(audit: Audit) -> bytes:
    until = f", up to {long_date(audit.last_date)}" if audit.last_date else ""
    footing = f"{counted(audit.rolls, 'roll')} tested{until}"
    return verdict_picture(_QUESTION, headline(audit), footing, tone(audit))


def with_picture(
    page: str, picture: bytes, audit: Audit, templates: Environment, settings: Settings
) -> str:
    """Its address changes with it, since forums and chats keep what they once fetched."""
    address = f"{PICTURE}?{hashlib.sha256(picture).hexdigest()[:8]}"
    tags = vars(templates.get_template("preview.html").module)["picture"](
        settings.site.report_url,
        report_link(settings, address) or address,
        SIZE,
        f"{_QUESTION} {headline(audit)}",
    )
    return page.replace("<style>", f"{tags}<style>", 1)
