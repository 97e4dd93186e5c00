"""The verdict as a picture, for the preview that a forum or a chat shows of a link."""

import io
import textwrap
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

SIZE = (1200, 630)
_MARGIN = 70
_HEADLINE_HEIGHT = 280
"""Of its lines, without the space between them."""
_FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
_COLOURS = {
    "consistent": "#14603a",
    "problem": "#9c1c1c",
    "review": "#7a4b00",
    "acknowledged": "#7a4b00",
}
_UNDECIDED = "#3b4856"


def verdict_picture(question: str, headline: str, footing: str, tone: str) -> bytes:
    """A PNG. Give it no names: the font lacks many scripts, and a name must be erasable."""
    ink = Image.new("L", SIZE)
    draw = ImageDraw.Draw(ink)

    def write(text: str, top: float, size: int, font: str = "DejaVuSans") -> None:
        face = ImageFont.truetype(_FONTS / f"{font}.ttf", size)
        draw.text((_MARGIN, top), text, fill=255, font=face, anchor="lm", spacing=size // 4)

    for size in range(84, 23, -6):  # The largest that fits.
        lines = textwrap.wrap(headline, int((SIZE[0] - 2 * _MARGIN) / (0.66 * size)))
        if len(lines) * size <= _HEADLINE_HEIGHT:
            break
    write(question, 95, 48)
    write("\n".join(lines), SIZE[1] / 2, size, "DejaVuSans-Bold")
    write(footing, SIZE[1] - 85, 32)
    # The grey levels become a palette from the tone's colour to white.
    ground = bytes.fromhex(_COLOURS.get(tone, _UNDECIDED)[1:])
    ink.putpalette([part + (255 - part) * level // 255 for level in range(256) for part in ground])
    picture = io.BytesIO()
    ink.save(picture, "PNG")
    return picture.getvalue()
