"""A worker process: batches of jobs on stdin, one result per job on stdout. Ends with its input."""

import marshal
import os
import signal
import sys
from typing import IO, Any

from ...base.process import tune_process
from ...extract.parse import ParseJob, parse

READY = "ready"


def send(stream: IO[bytes], message: Any) -> None:
    data = marshal.dumps(message)
    stream.write(len(data).to_bytes(8, "little") + data)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """The next message. Raises `EOFError` once the other side is gone."""
    return marshal.loads(stream.read(int.from_bytes(stream.read(8), "little")))


def _die_after(seconds: float) -> None:
    """A grammar cannot be interrupted, so the whole process ends. Zero cancels."""
    if sys.platform != "win32":
        # Processor time, so that a busy machine does not change what a build holds.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        return
    import faulthandler

    if seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def forbid_core_dumps() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not reach the results
    forbid_core_dumps()
    from ...extract import file  # noqa: F401  (a broken installation fails here, not per file)

    try:
        send(results, READY)
        while True:
            seconds, jobs = receive(sys.stdin.buffer)
            for job in jobs:
                _die_after(seconds)
                parsed = parse(ParseJob(*job))
                _die_after(0)
                send(results, tuple(parsed))
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        os._exit(0)


if __name__ == "__main__":
    tune_process()
    main()
