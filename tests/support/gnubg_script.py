"""Ask GNU Backgammon through its embedded Python, which the product never uses."""

import json
import subprocess
import tempfile
import textwrap
from pathlib import Path


def ask_gnubg(executable, script, given=None):
    """Run a script that reads the variable `given` and sets `answer`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "given.json").write_text(json.dumps(given))
        (folder / "script.py").write_text(
            "import json, gnubg\n"
            "gnubg.command('set display off')\n"
            "given = json.load(open('given.json'))\n"
            f"{textwrap.dedent(script)}\n"
            "with open('answer.json', 'w') as file: json.dump(answer, file)\n"
        )
        done = subprocess.run(
            [executable, "-t", "-q", "-r", "-p", "script.py"],
            cwd=folder,
            env={"HOME": name, "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (folder / "answer.json").exists(), done.stderr
        return json.loads((folder / "answer.json").read_text())
