"""Find GNU Backgammon and run it in a private folder.

It exits with 0 after errors, and a newline in a command starts another. So commands hold only
names made here, and callers check what comes back.
"""

import errno
import os
import re
import selectors
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from parsers.rules.met import MatchEquityTable
from pipeline.errors import EngineError

NOT_FOUND = (
    "GNU Backgammon was not found. "
    "Install it with `sudo apt-get install gnubg`, or set analysis.gnubg to its path."
)
_ECHO = "pipeline-done"
_PROMPT_SECONDS = 60.0
_MAX_COMMAND_BYTES = 4096  # What any pipe takes without the engine having to read.


class EngineHangError(EngineError):
    """The engine gave no answer in time."""


class MachineError(EngineError):
    """The machine lacks what any engine needs. No match is to blame for that."""


def find_engine(configured: str | None = None) -> str | None:
    """The engine's path: $PIPELINE_GNUBG, else the configured one, else `gnubg`. None if absent."""
    wanted = os.environ.get("PIPELINE_GNUBG") or configured or "gnubg"
    found = shutil.which(wanted, path=os.pathsep.join((*os.get_exec_path(), "/usr/games")))
    return os.path.abspath(found) if found else None


def require_engine(configured: str | None = None) -> str:
    """The engine's path. Raises EngineError, saying how to get it."""
    found = find_engine(configured)
    if found is None:
        raise EngineError(NOT_FOUND)
    return found


class Engine:
    """A running GNU Backgammon, whose working and home folder is `folder`.

    It prints the figures of its `rollout` command only `on_terminal`.
    """

    def __init__(self, executable: str, folder: Path, *, on_terminal: bool = False) -> None:
        self.folder = folder
        command = [executable, "-t", "-q", "-r"]
        # Have the kernel end the engine with its parent, even in the middle of an analysis.
        if setpriv := shutil.which("setpriv"):
            command = [setpriv, "--pdeathsig", "KILL", *command]
        self._output, theirs = os.openpty() if on_terminal else os.pipe()
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env={"HOME": str(folder), "PATH": os.defpath, "LC_ALL": "C.UTF-8"},
                stdin=subprocess.PIPE,
                stdout=theirs,
                stderr=subprocess.STDOUT,
                bufsize=0,
                start_new_session=True,
            )
        except BaseException:
            os.close(self._output)
            raise
        finally:
            os.close(theirs)
        self.version = "GNU Backgammon"

    def run(
        self,
        commands: Sequence[str],
        timeout: float = _PROMPT_SECONDS,
        watch: Callable[[bytes], None] = lambda chunk: None,
    ) -> str:
        """Run commands and return their output. Raises EngineError after a crash or a hang."""
        stdin, stdout = self._process.stdin, self._output
        assert stdin is not None
        # The engine quotes an unknown command back, which marks the end of the output.
        unsent = "\n".join((*commands, _ECHO, "")).encode("ascii")
        output = bytearray()
        deadline = time.monotonic() + timeout
        with selectors.DefaultSelector() as selector:
            selector.register(stdout, selectors.EVENT_READ)
            selector.register(stdin, selectors.EVENT_WRITE)
            while True:
                left = deadline - time.monotonic()
                ready = [key.fileobj for key, _ in selector.select(max(left, 0))]
                if left <= 0 or not ready:
                    self.kill()
                    raise EngineHangError(f"the engine gave no answer in {timeout:g} s")
                if stdout not in ready:
                    try:
                        unsent = unsent[os.write(stdin.fileno(), unsent[:_MAX_COMMAND_BYTES]) :]
                    except BrokenPipeError:
                        unsent = b""
                    if not unsent:
                        selector.unregister(stdin)
                    continue
                chunk = self._read()
                if not chunk:
                    self.kill()
                    raise EngineError(f"the engine stopped with status {self._process.returncode}")
                output += chunk
                watch(chunk)
                if _ECHO.encode() in output[-len(chunk) - len(_ECHO) :]:
                    return output.decode(errors="replace")

    def _read(self) -> bytes:
        try:
            return os.read(self._output, 1 << 16)
        except OSError as error:
            if error.errno != errno.EIO:  # How a terminal says that the other end is closed.
                raise
            return b""

    def check_room(self, size: int) -> None:
        """Raise OSError unless a file of this size fits. The engine cuts its own short unsaid."""
        with tempfile.TemporaryFile(dir=self.folder) as probe:
            probe.write(os.urandom(size))  # Zeros would be compressed away on some disks.

    def kill(self) -> None:
        """End the engine now. Safe from another thread, and more than once."""
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def close(self) -> None:
        """End the engine and release its pipes."""
        self.kill()
        self._process.__exit__(None, None, None)
        os.close(self._output)


def folder_fault(error: OSError) -> MachineError:
    """What to raise when the engine's files cannot be written."""
    place = f" {tempfile.tempdir}" if tempfile.tempdir else ""
    return MachineError(
        f"the engine cannot write in the temporary folder{place}: {error.strerror}. "
        "Make room there, or set TMPDIR to another folder"
    )


@contextmanager
def start_engine(
    executable: str, met: MatchEquityTable, *, on_terminal: bool = False
) -> Iterator[Engine]:
    """Start an engine that evaluates under `met`. Raises EngineError."""
    with ExitStack() as stack:
        try:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory("", "pipeline-engine-")))
            (folder / "table.xml").write_bytes(met.xml)
        except OSError as error:
            raise folder_fault(error) from error
        try:
            engine = Engine(executable, folder, on_terminal=on_terminal)
        except OSError as error:
            raise MachineError(f"cannot start {executable}: {error.strerror}") from error
        try:
            greeting = engine.run(
                ["set display off", "set threads 1", "set matchequitytable table.xml"]
            )
            if version := re.search(r"GNU Backgammon (\d[\w.-]*)", greeting):
                engine.version = f"GNU Backgammon {version[1]}"
            yield engine
        finally:
            engine.close()
