"""The one style of the figures, and the way from Matplotlib to inline SVG.

Every chart is as wide as a phone's column, so that its text is legible there without zooming.
"""

import io
import re
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.style
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import blended_transform_factory

from pipeline.formats import typeset
from pipeline.render.charts.plot import tick_label

# Okabe and Ito's colours, which stay apart under colour blindness.
BLUE, ORANGE, GREEN = "#0072b2", "#d55e00", "#009e73"
PALE, INK, MUTED, AXIS = "#b9d9ec", "#1c2530", "#55616e", "#9aa5b1"
REFERENCE: dict[str, Any] = {"color": INK, "linewidth": 1, "linestyle": (0, (4, 2.5))}
TOO_FEW = "Not enough matches to draw this."

_WIDTH = 320
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "pipeline",
    "text.parse_math": False,
    "text.color": MUTED,
    "font.size": 11.5,
    "axes.edgecolor": AXIS,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.titley": 1.0,  # A fixed place spares measuring all else on the chart.
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-6, 9),
    "grid.color": "#e6eaee",
    "xtick.color": AXIS,
    "xtick.labelcolor": MUTED,
    "xtick.labelsize": 11,
    "ytick.labelcolor": MUTED,
    "ytick.labelsize": 11,
    "ytick.left": False,
    "ytick.major.pad": 1,
    "lines.markersize": 5.5,
    "lines.markeredgewidth": 0,
    "lines.solid_capstyle": "butt",
    "legend.frameon": False,
    "legend.fontsize": 11,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 0.9,
    "legend.borderaxespad": 0,
    "legend.borderpad": 0,
}


def draw(
    name: str,
    alternative: str,
    paint: Callable[..., None],
    *,
    height: int = 215,
    left: int = 56,
    top: int = 8,
    panels: int = 1,
) -> Markup:
    """Call `paint` with one Axes a panel. `name` keeps the ids apart from other charts'."""
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(_WIDTH / 72, height / 72))
        margins = {
            "left": left / _WIDTH,
            "right": 1 - 16 / _WIDTH,
            "bottom": 40 / height,
            "top": 1 - top / height,
            "hspace": 0.5,
        }
        stack = figure.subplots(panels, sharex=True, squeeze=False, gridspec_kw=margins)[:, 0]
        for axes in stack:
            axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
            _fix_labels(axes, height)
        paint(*stack)
        for text_on_chart in figure.findobj(Text):
            text_on_chart.set_text(typeset(text_on_chart.get_text()))
        text = io.StringIO()
        figure.savefig(text, format="svg", transparent=True)
    return Markup(
        f'<svg class="chart" viewBox="0 0 {_WIDTH} {height}" role="img" stroke-linejoin="round" '
        f'aria-label="{escape(alternative)}">{_compact(text.getvalue(), name)}</svg>'
    )


def _fix_labels(axes: Axes, height: int) -> None:
    """Put the axes' names at the edges. Matplotlib would measure every tick to place them."""
    plot, figure = axes.transAxes, axes.figure.transFigure
    axes.xaxis.set_label_coords(0.5, 18 / height, blended_transform_factory(plot, figure))
    axes.yaxis.set_label_coords(15 / _WIDTH, 0.5, blended_transform_factory(figure, plot))


def _compact(svg: str, name: str) -> str:
    """The drawing alone, in the page's font, without unused ids or needless digits."""
    svg = svg[svg.index('<g id="figure_1">') : svg.rindex("</svg>")]
    svg = re.sub(r'<g id="[^"]*"', "<g", svg).replace("xlink:href", "href")
    svg = re.sub(r'( id="|href="#|url\(#)', rf"\1{name}-", svg)
    svg = re.sub(r'font-family: [^;"]*;? ?', "", svg)
    svg = re.sub(r"<[^>]*>", lambda tag: re.sub(r"(\.\d\d)\d+", r"\1", tag[0]), svg)
    return re.sub(r"\s+", " ", svg).replace("> <", "><")


def label(axes: Axes, x: str, y: str) -> None:
    axes.set_xlabel(x)
    axes.set_ylabel(y)


def as_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda share, _: typeset(tick_label(share)))


def count_axis(axes: Axes, ticks: int) -> None:
    axes.yaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda n, _: f"{n / 1000:g}k" if n >= 1000 else f"{n:.0f}")


def categories(axes: Axes, names: Sequence[object]) -> None:
    """Put the names at 0, 1, 2 … on the x axis."""
    axes.set_xticks(range(len(names)), [str(name) for name in names])
    axes.set_xlim(-0.6, len(names) - 0.4)


def legend(axes: Axes, columns: int = 3) -> None:
    """Above the plot; the chart needs a `top` of 24, and 16 more for each further row."""
    axes.figure.legend(loc="upper left", bbox_to_anchor=(0.01, 0.995), ncols=columns)


def intervals(
    axes: Axes,
    middle: Sequence[float],
    low: Sequence[float],
    high: Sequence[float],
) -> None:
    """A dot in a pale band for each category."""
    at = range(len(middle))
    axes.vlines(at, low, high, color=PALE, linewidth=9 if len(at) < 15 else 7)
    axes.plot(at, middle, "o", color=BLUE, clip_on=False)
