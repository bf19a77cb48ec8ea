"""What a call to one of an agent's own tools is looking for."""

import os
import re

OVERRIDE_VARIABLE = "SCROOGE_NATIVE_EXPLORATION_OVERRIDE_REASON"


class Exploration:
    """A read, search or listing of the absolute `path`, which a Scrooge `command` could do."""

    def __init__(
        self,
        command: str,
        path: str,
        text: str = "",
        *,
        globs: tuple[str, ...] = (),
        ignore_case: bool = False,
        is_word: bool = False,
        context: int = 0,
        output: str = "",
        is_exempt: bool = False,
    ) -> None:
        self.command = command  # or `read`, for a file's text
        self.path = path
        self.text = text  # a regular expression for `grep`, else a symbol or a query
        self.globs = globs  # below `path`; one without a slash matches names at any depth
        self.ignore_case = ignore_case
        self.is_word = is_word
        self.context = context  # lines around each match
        self.output = output  # `files` or `count`, if not the matching lines
        self.is_exempt = is_exempt  # Scrooge's answer may be larger, as for a read of a few lines
        self.reason = ""  # the override reason, when the shell command itself sets one

    @property
    def action(self) -> str:
        """Its name in `observed.jsonl`."""
        return {"read": "read", "find": "list", "tree": "list"}.get(self.command, "grep")

    def is_like(self, other: "Exploration") -> bool:
        """Whether the two ask the same of their paths."""
        return (self.command, self.text) == (other.command, other.text)

    def __str__(self) -> str:
        return repr((self.command, self.path, self.text, self.globs))


def listing(
    folder: str, globs: tuple[str, ...], ignore_case: bool = False, is_exempt: bool = False
) -> Exploration:
    command = "find" if globs else "tree"
    return Exploration(command, folder, globs=globs, ignore_case=ignore_case, is_exempt=is_exempt)


def context_lines(before: object, after: object, both: object) -> int | None:
    """None unless the same number is asked for on each side, as Scrooge's `grep` needs."""
    counts = {str(both or 0) if each is None else str(each) for each in (before, after)}
    count = counts.pop()
    return int(count) if not counts and count.isdecimal() and len(count) < 3 else None


def resolve(cwd: str, path: object) -> str:
    return os.path.normpath(os.path.join(cwd, os.path.expanduser(str(path or "."))))


def split_glob(cwd: str, glob: str) -> tuple[str, str]:
    """The folder that a path with wildcards starts from, and the rest of it."""
    wildcard = re.search(r"[*?\[{]", glob)
    cut = glob.rfind("/", 0, wildcard.start() if wildcard else None) + 1
    return resolve(cwd, glob[:cut]), glob[cut:]


def alternatives(glob: str) -> tuple[str, ...]:
    """`*.{ts,tsx}` as `*.ts` and `*.tsx`."""
    before, brace, rest = glob.partition("{")
    choices, closed, after = rest.partition("}")
    if not (brace and closed):
        return (glob,) if glob else ()
    return tuple(before + choice + after for choice in choices.split(","))


def type_globs(name: str) -> tuple[str, ...]:
    """The files of one of ripgrep's types. Most types are named after their extension."""
    extensions = {
        "python": "py",
        "js": "js jsx mjs cjs",
        "ts": "ts tsx",
        "typescript": "ts tsx",
        "kotlin": "kt kts",
        "rust": "rs",
        "ruby": "rb",
        "csharp": "cs",
        "c": "c h",
        "cpp": "cpp cc cxx h hpp hh",
    }.get(name, name)
    return tuple(f"*.{extension}" for extension in extensions.split())
