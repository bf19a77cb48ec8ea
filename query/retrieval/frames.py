"""Reads the frames of a stack trace from a text. A compiler's message or a link counts as one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_NAME = 500  # characters before a place, or above it, in which its function is looked for

# Python, pytest and IPython print the innermost frame last, and quote its line below.
_PYTHON = [
    re.compile(form + r"(?=(?:[ \t\r]*\n(?P<quote>.*))?)", re.MULTILINE)
    for form in (
        r'File "(?P<path>[^"\n]{1,500})", line (?P<line>\d{1,7})(?:, in (?P<name>\S+))?',
        r"^(?P<path>\S+\.py):(?P<line>\d{1,7}):(?: in (?P<name>\S+))?",
    )
]
_IPYTHON = re.compile(
    r"^(?:File )?(?P<path>\S+\.py)(?::\d+,)? in (?P<name>[\w.<>]+)(?:.*\n){1,12}?"
    r"-+> *(?P<line>\d{1,7})(?P<quote>.*)",
    re.MULTILINE,
)
_ROUTE = r"(?<=[/\\])(?:\[{1,2}[\w.-]+\]{1,2}|\([\w.-]+\))"  # as in `app/(shop)/[id].tsx`
# The line is optional so that a word without one is passed over whole, and not tried again within.
_PLACE = re.compile(
    rf"(?P<path>(?:[\w./\\@+$-]|{_ROUTE})+)(?:(?:\", line |:line |#L|[:(])(?P<line>\d{{1,7}}))?"
)
_EXTENSION = re.compile(r".\.[A-Za-z]\w*$")
# In `at f (/srv/my app/a.js:2:9)`, the part of the path up to its last space.
_UP_TO_SPACE = re.compile(r"\s*at (?:.*?\(|.*? in )?(?P<start>(?:[A-Za-z]:)?[/\\][^():]* )")
_NAME_AFTER = re.compile(r"\)?:in [`'](?:[\w ()]{1,40} )?(?P<name>[^'\s]{1,200})'")  # Ruby
_NAME_BEFORE = re.compile(
    r".*(?:\bat|#\d+) +(?:async |new )?(?P<name>[\w$.:<>/`|]+)(?: \[as \w+\])? ?\((?!.*:\d+\))"
)
# Go and Rust name the function on the line above.
_NAME_ABOVE = re.compile(r"\s*\d+: +(?:0x\w+ - )?(?P<rust>\S.*?)(?:::h\w{16})?$|(?P<go>\S+)\(.*\)$")


class WrittenFrame(NamedTuple):
    path: str
    line: int
    function: str = ""  # with whatever qualifies it
    quote: str = ""  # the line's text

    @property
    def names(self) -> list[str]:
        """Any may be the function's, as compilers add to it: `lambda$save$0`, `Save.func1`."""
        return re.findall(r"[^\W\d]\w*", self.function)


def read_frames(text: str) -> list[WrittenFrame]:
    """Each once, the innermost first."""
    return list(dict.fromkeys(e._replace(path=e.path.replace("\\", "/")) for e in _frames(text)))


def _frames(text: str) -> Iterator[WrittenFrame]:
    quoting = [found for form in (*_PYTHON, _IPYTHON) for found in form.finditer(text)]
    for found in sorted(quoting, key=lambda found: -found.start()):
        quote = (found["quote"] or "").strip()
        yield WrittenFrame(found["path"], int(found["line"]), found["name"] or "", quote)
    taken = {found.end("path") for found in quoting}
    for found in _PLACE.finditer(text):
        if found["line"] and found.end("path") not in taken and _EXTENSION.search(found["path"]):
            yield _frame_at(found)


def _frame_at(place: re.Match[str]) -> WrittenFrame:
    text, start = place.string, place.start()
    *_, above, before = ["", *text[max(0, start - LONGEST_NAME) : start].split("\n")]
    path = place["path"]
    if not path.startswith(("/", "\\")) and (spaced := _UP_TO_SPACE.fullmatch(before)):
        path = spaced["start"] + path
    function = ""
    if named := _NAME_AFTER.match(text, place.end()) or _NAME_BEFORE.match(before):
        function = named["name"]
    elif before[:1].isspace() and before.strip() in ("", "at"):
        named = _NAME_ABOVE.match(above.rstrip())
        function = named["rust"] or named["go"] if named else ""
    return WrittenFrame(path, int(place["line"]), function)
