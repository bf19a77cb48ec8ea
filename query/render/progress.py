"""Progress bars on stderr, for a terminal only."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from ...indexer.base.progress import Progress, no_progress

QUIET_SECONDS = 0.7  # work that ends sooner shows no bar, and does not wait for `rich` to load


@contextmanager
def progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    started = time.monotonic()
    bars: Any = None
    tasks: dict[str, Any] = {}
    with ExitStack() as stack:

        def report(stage: str, done: int, total: int) -> None:
            nonlocal bars
            if time.monotonic() - started < QUIET_SECONDS:
                return
            if bars is None:
                bars = stack.enter_context(_bars())
            if stage not in tasks:
                for earlier in tasks.values():
                    bars.update(earlier, visible=False)
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total, visible=True)

        yield report


def _bars() -> Any:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
