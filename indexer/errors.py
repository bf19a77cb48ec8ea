"""The errors that reach a user."""

from collections.abc import Iterator
from contextlib import contextmanager


class ScroogeError(Exception):
    """A failure with a one-line message that names the cause and the next step."""


class DamagedError(ScroogeError):
    """An artifact is missing or is not what was written. Discarding it leads to a rebuild."""

    def __init__(self, path: object, reason: str) -> None:
        super().__init__(f"{path} is damaged ({reason}); run `scrooge verify` to rebuild it")
        self.path = path
        self.reason = reason


class EarlyIndexError(Exception):
    """References were read from an index that was published before they were extracted.

    The request starts again on the complete index. It is no `ScroogeError`, which tools catch.
    """


def storage_error(error: OSError) -> ScroogeError:
    cause = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}"
    return ScroogeError(f"cannot update the index ({cause}); mend that and retry")


@contextmanager
def storage_errors() -> Iterator[None]:
    """Turns a failure of the file system into a message for the user."""
    try:
        yield
    except OSError as error:
        raise storage_error(error) from None
