"""Compare wording and layout with the files in tests/golden. `--update-golden` rewrites them.

Every number is written as N, since expected numbers must come from outside the code under test,
and the engine's differ a little between machines.
"""

import html
import re
from datetime import date
from pathlib import Path

from pipeline.formats import long_date

FOLDER = Path(__file__).parent.parent / "golden"
_BLOCKS = "p|li|h\\d|tr|summary|caption|figcaption|dt|dd|div|nav|title"


def without_ids(text):
    return re.sub(r"\b[0-9a-f]{12,}\b", "ID", text)


def without_numbers(text):
    """Nor today's date, which a report gives."""
    text = without_ids(text).replace(long_date(date.today()), "TODAY")
    text = re.sub(r"(?:(?<![\w-])[-+−])?\d+(?:[,.]\d+)*[⁰¹²³⁴-⁹]*", "N", text)
    text = re.sub("─+", "──", re.sub("   +", "  ", text))
    return re.sub(" +$", "", text, flags=re.MULTILINE)


def page_text(page, *sections):
    """What a reader sees of a page or of some sections, a block to a line. A fold opens with ▸."""
    if isinstance(page, Path):
        page = page.read_text(encoding="utf-8")
    if sections:
        parts = (page.partition(f'<section id="{each}"')[2].partition(">")[2] for each in sections)
        page = "".join(part.partition("</section>")[0] for part in parts)
    page = re.sub(r"<(style|script)>.*?</\1>|<!--.*?-->", "", page, flags=re.DOTALL)
    page = " ".join(re.sub(r"<svg.*?</svg>", "<p>[picture]</p>", page, flags=re.DOTALL).split())
    page = re.sub("<t[dh]\\b[^>]*>", " | ", page.replace("<summary>", "<summary>▸ "))
    page = re.sub(
        "<[^>]*>", "", re.sub(rf"</?(?:{_BLOCKS})\b[^>]*>", "\n", page).replace("<br>", " ")
    )
    lines = (" ".join(line.split()) for line in html.unescape(page).split("\n"))
    return "\n".join(filter(None, lines))


def check(name, texts, is_update):
    """`texts` are by their titles. A line that repeats the one before is left out."""
    shown = "\n".join(
        f"===== {without_ids(title)}\n{without_numbers(text).strip()}\n"
        for title, text in texts.items()
    )
    shown = re.sub(r"^(.+\n)\1+", r"\1", shown, flags=re.MULTILINE)
    path = FOLDER / f"{name}.txt"
    if is_update:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(shown, encoding="utf-8")
    assert shown == path.read_text(encoding="utf-8"), "if it is right, use --update-golden"
