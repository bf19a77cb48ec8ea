"""The plain agent's tool: pipelines of read-only programs, kept inside one folder.

No shell runs. Each command is parsed against a list of the options that only read, and is then
put together again from what was parsed. The folder must hold no symbolic links.
"""

import getopt
import glob
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

MOST_OUTPUT = 30_000  # characters
SECONDS = 30


class RefusedError(Exception):
    """A command that is not run. The message goes to the agent."""


class Options(NamedTuple):
    """As `getopt` spells them."""

    short: str
    long: Sequence[str] = ()


_SEARCH = ("ignore-case", "line-number", "word-regexp", "fixed-strings", "files-with-matches")
PROGRAMS = {
    "grep": Options(
        "rRnilLcwxvoqshHIEFPe:m:A:B:C:", (*_SEARCH, "include=", "exclude=", "exclude-dir=")
    ),
    "rg": Options(
        "nNilcwxvosSHIFPUue:m:A:B:C:g:t:T:",
        (*_SEARCH, "files", "hidden", "no-heading", "no-ignore", "glob=", "iglob=", "type="),
    ),
    "cat": Options("n"),
    "sed": Options("n"),
    "head": Options("n:c:"),
    "tail": Options("n:c:"),
    "ls": Options("1aAdFhlRSt"),
    "wc": Options("lwc"),
    "sort": Options("nruk:t:"),
    "uniq": Options("cdu"),
    "cut": Options("d:f:c:"),
}
_FIND_WORDS = ("(", ")", "!", "-not", "-o", "-or", "-a", "-and", "-print", "-prune", "-empty")
_FIND_TESTS = ("-name", "-iname", "-path", "-ipath", "-regex", "-type", "-maxdepth", "-mindepth")
_LINE_RANGES = re.compile(r"(\d+(,(\d+|\$))?p;? *)+")


def description() -> str:
    installed = ", ".join(filter(shutil.which, [*PROGRAMS, "find"]))
    return (
        f"Run a read-only command in the repository's root: {installed}. Commands may be joined "
        "by |, but not by ; or &&. Paths are relative, and may be globs. sed only prints line "
        "ranges, as in sed -n '10,40p' FILE."
    )


def run_pipeline(root: Path, text: str) -> str:
    commands = [_checked(root, words) for words in _split(text)]
    output, errors = None, b""
    for command in commands:
        try:
            done = subprocess.run(
                command,
                cwd=root,
                env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"},
                input=output,
                stdin=subprocess.DEVNULL if output is None else None,
                capture_output=True,
                timeout=SECONDS,
            )
        except (subprocess.TimeoutExpired, OSError, ValueError) as error:
            raise RefusedError(f"{command[0]} did not finish ({type(error).__name__})") from None
        output, errors = done.stdout, errors + done.stderr
    shown = ((output or b"") + errors).decode(errors="replace")
    if len(shown) > MOST_OUTPUT:
        return f"{shown[:MOST_OUTPUT]}\n[{len(shown) - MOST_OUTPUT:,} more characters]"
    return shown or "(no output)"


def _split(text: str) -> list[list[str]]:
    plain = re.sub(r" 2> ?(/dev/null|&1)", "", text)
    lexer = shlex.shlex(plain, posix=True, punctuation_chars="|;&<>")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise RefusedError(str(error)) from None
    commands: list[list[str]] = [[]]
    for word in words:
        if word == "|":
            commands.append([])
        elif re.fullmatch("[|;&<>]+", word):
            raise RefusedError(f"{word} is not allowed; give one pipeline, with no redirection")
        else:
            commands[-1].append(word)
    if not all(commands):
        raise RefusedError("a command is empty")
    return commands


def _checked(root: Path, words: list[str]) -> list[str]:
    name, *arguments = words
    program = shutil.which(name) if name in (*PROGRAMS, "find") else None
    if program is None:
        raise RefusedError(f"{name} is not allowed. {description()}")
    if name == "find":
        return [program, *_find_arguments(root, arguments)]
    if name in ("head", "tail"):
        arguments = [re.sub(r"^-(\d+)$", r"-n\1", each) for each in arguments]
    try:
        options, operands = getopt.gnu_getopt(arguments, *PROGRAMS[name])
    except getopt.GetoptError as error:
        raise RefusedError(f"{name}: {error}; only some options are allowed") from None
    given = {option for option, _ in options}
    has_script = name == "sed" or (name in ("grep", "rg") and not given & {"-e", "--files"})
    script, paths = operands[:has_script], _paths(root, operands[has_script:])
    if name == "sed" and not _LINE_RANGES.fullmatch("".join(script)):
        raise RefusedError("sed only prints line ranges, as in sed -n '10,40p' FILE")
    if name == "uniq" and paths:  # it would write to its second
        raise RefusedError("uniq only reads from a pipe")
    flags = []
    for option, value in options:
        takes_value = f"{option[1:]}:" in PROGRAMS[name].short
        flags += [option, value] if takes_value or value else [option]
        if f"{option[2:]}=" in PROGRAMS[name].long and not value:
            raise RefusedError(f"{name}: {option} needs a value")
    return [program, *flags, "--", *script, *paths]


def _find_arguments(root: Path, arguments: list[str]) -> list[str]:
    is_expression = [each.startswith("-") or each in _FIND_WORDS for each in arguments]
    count = [*is_expression, True].index(True)
    rest = iter(arguments[count:])
    for word in rest:
        if word in _FIND_TESTS:
            next(rest, None)
        elif word not in _FIND_WORDS:
            raise RefusedError(f"find: {word} is not allowed")
    # A file may be named like an action, such as `-delete`.
    paths = _paths(root, arguments[:count]) or ["."]
    starts = [path if re.match(r"[\w.]", path) else f"./{path}" for path in paths]
    return starts + arguments[count:]


def _paths(root: Path, operands: list[str]) -> list[str]:
    found = []
    for operand in operands:
        if Path(operand).anchor or ".." in Path(operand).parts:
            raise RefusedError(f"{operand} is outside the repository; give a relative path")
        is_literal = os.path.lexists(root / operand)
        matches = [] if is_literal else sorted(glob.glob(operand, root_dir=root, recursive=True))
        found += matches or [operand]
    return found
