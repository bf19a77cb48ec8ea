"""The parent's side of the worker processes."""

import contextlib
import signal
import subprocess
import sys
from collections.abc import Sequence
from queue import Empty, SimpleQueue

from ...errors import ScroogeError
from ...extract.parse import Parsed, ParseJob, parse
from ...fingerprint import require_same_engine
from . import worker

_TIMEOUT_STATUS = 1 if sys.platform == "win32" else -signal.SIGPROF


class Worker:
    """One process. It is started when needed, and again after a file has ended it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            self._process = subprocess.Popen(
                # -P keeps the working folder, which is the user's repository, off the path.
                [sys.executable, "-P", "-m", worker.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            assert self._process.stdout
            try:
                require_same_engine()
                worker.receive(self._process.stdout)
            except ScroogeError:
                self.close()
                raise
            except EOFError:
                self.close()
                raise ScroogeError("the parser did not start; try again, or reinstall") from None
        return self._process

    def parse(self, jobs: Sequence[ParseJob], seconds: float) -> list[Parsed]:
        results: list[Parsed] = []
        crashed_at = -1
        while len(results) < len(jobs):
            process = self.start()
            assert process.stdin and process.stdout
            try:
                worker.send(process.stdin, (seconds, [tuple(job) for job in jobs[len(results) :]]))
                while len(results) < len(jobs):
                    results.append(Parsed(*worker.receive(process.stdout)))
            except (EOFError, OSError):
                timed_out = self.close() == _TIMEOUT_STATUS
                # A worker may be killed from outside, so a file is blamed on the second crash.
                if timed_out or crashed_at == len(results):
                    problem = f"parsing took over {seconds:g} s" if timed_out else "parser crashed"
                    results.append(parse(jobs[len(results)]._replace(problem=problem)))
                else:
                    crashed_at = len(results)
        return results

    def close(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        with contextlib.suppress(OSError), process:  # closes the pipes, and waits
            pass
        return process.wait()


class Workers:
    """As many workers as there are threads calling `parse` at once."""

    def __init__(self) -> None:
        self._idle: SimpleQueue[Worker] = SimpleQueue()

    def parse(self, jobs: Sequence[ParseJob], seconds: float) -> list[Parsed]:
        try:
            each = self._idle.get_nowait()
        except Empty:
            each = Worker()
        results = each.parse(jobs, seconds)
        self._idle.put(each)
        return results

    def start_one(self) -> None:
        (each := Worker()).start()
        self._idle.put(each)

    def close(self, keep: int = 0) -> None:
        while self._idle.qsize() > keep:
            self._idle.get().close()
