"""The wheel holds everything that a run needs."""

import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support import oracle
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow


def test_run_from_a_wheel_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("parsers", "pipeline", "sql", "templates"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "NOTICE"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"parsers", "pipeline"}

    # -S keeps the checkout's own, editable install out of sight.
    run = subprocess.run(
        [sys.executable, "-S", "-m", "pipeline", "run", *oracle.samples(1)[:2]],
        cwd=tmp_path,
        env={"PYTHONPATH": f"{site}:{sysconfig.get_path('purelib')}", "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert "Stored: 2 new matches." in run.stdout
    assert "bot-" in (tmp_path / "reports" / "index.html").read_text()
