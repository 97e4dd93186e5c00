"""Matplotlib takes half of a small report's time, so only tests of the figures draw them."""

from contextlib import contextmanager

import pytest
from markupsafe import Markup

from pipeline.render.study_figures import canvas, figures, histograms, splits


@contextmanager
def study_figures(*, drawn):
    with pytest.MonkeyPatch.context() as patch:
        for module in (figures, histograms, splits):
            patch.setattr(
                module, "draw", canvas.draw if drawn else lambda *_, **__: Markup("<svg></svg>")
            )
        yield
