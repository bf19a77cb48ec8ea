"""What agents did with their own tools, as their hooks saw it."""

from collections.abc import Mapping

from .log import MEGABYTE, Log, clipped

OBSERVED = Log("observed", 4 * MEGABYTE, full_files_kept=4)


def observe(event: Mapping[str, object]) -> None:
    """Record one finished tool call, with the time. Never raises.

    Coverage is worked out from these fields; others are kept as they are.

    repo      `str(Repository.main_root)`; always needed
    tool      the host's name for the tool, such as `Read`
    action    `read` (of an indexed code file), `grep` (a search of code, by a tool or the shell)
              or `list` (glob, find, ls -R); absent for every other call, Scrooge's own included
    guided    with `read`: what `guided.was_named` says of the file
    selector  with `grep`: the pattern
    reason    the override reason that let the call pass, if any
    """
    OBSERVED.append(clipped(event))
