"""Finds the searches in a shell command. Whatever is not fully understood finds nothing."""

import os
import re

from .exploration import (
    OVERRIDE_VARIABLE,
    Exploration,
    alternatives,
    resolve,
    split_glob,
    type_globs,
)
from .regexes import from_fixed, from_posix

LONGEST_COMMAND = 4000

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\`$]|\$(?![\w{(]))*"|\\."""
# No expansions, subshells or redirections, but for those that drop errors.
_TOKEN = rf"""2> ?/dev/null|2>&1|&&|\|\||[|;\n]|(?:{_QUOTED}|[^\s'"\\`$|&;<>()])+|\S"""
_SEPARATORS = ("&&", "||", ";", "\n")
_HARMLESS = ("echo", "pwd", "true")
_PAGERS = ("head", "tail", "sort", "uniq", "grep", "cat")

# Options that leave the question the same. The first letters take a value.
_GREP_LETTERS = "eABCm", "rRnilwFEGPIHhso"
_RG_LETTERS = "eABCmgt", "nNilwFSsHIo"
_LONG_OPTIONS = {
    **{"regexp": "e", "include": "g", "glob": "g", "type": "t", "ignore-case": "i"},
    **{"recursive": "r", "word-regexp": "w", "fixed-strings": "F", "extended-regexp": "E"},
    **dict.fromkeys(("exclude", "exclude-dir", "context", "max-count"), "C"),
    **dict.fromkeys(("line-number", "files-with-matches", "no-heading", "smart-case"), "n"),
    **{"color": "n", "files": "files"},
}


class UnknownCommandError(Exception):
    """The command does something that Scrooge does not."""


def shell_explorations(command: str, cwd: str) -> list[Exploration]:
    """Only a command that does nothing but look is reported, so that nothing else is denied."""
    found: list[Exploration] = []
    try:
        for words, *followers in _pipelines(command):
            variables = {}
            while words and "=" in words[0]:
                name, _, value = words.pop(0).partition("=")
                variables[name] = value
            program, *arguments = words or ["true"]
            if any(not each or each[0] not in _PAGERS for each in followers):
                raise UnknownCommandError
            if program == "cd" and len(arguments) == 1:
                cwd = resolve(cwd, arguments[0])
            elif program not in _HARMLESS:
                for each in program_explorations(
                    os.path.basename(program), arguments, cwd, bool(followers)
                ):
                    each.reason = variables.get(OVERRIDE_VARIABLE, "")
                    found.append(each)
    except (UnknownCommandError, StopIteration):  # the latter: an option lacks its value
        return []
    return found


def _pipelines(command: str) -> list[list[list[str]]]:
    """The words of each command of each pipeline."""
    if len(command) > LONGEST_COMMAND:
        raise UnknownCommandError
    pipelines: list[list[list[str]]] = [[[]]]
    for token in re.findall(_TOKEN, command.replace("\\\n", " ")):
        if token in _SEPARATORS:
            pipelines.append([[]])
        elif token == "|":
            pipelines[-1].append([])
        elif token[0] == "#" or (len(token) == 1 and token in "'\"\\`$&<>()"):
            raise UnknownCommandError
        elif not token.startswith("2>"):
            pipelines[-1][-1].append(_unquoted(token))
    return pipelines


def _unquoted(word: str) -> str:
    text, quote = [], ""
    characters = iter(word)
    for each in characters:
        if each == quote or (not quote and each in "'\""):
            quote = "" if quote else each
        elif each == "\\" and quote != "'":
            escaped = next(characters)
            text.append(escaped if not quote or escaped in '"\\$`' else each + escaped)
        else:
            text.append(each)
    return "".join(text)


def program_explorations(
    program: str, arguments: list[str], cwd: str, is_piped: bool
) -> list[Exploration]:
    """What one run of a POSIX program looks for."""
    names = [each for each in arguments if not each.startswith("-")]
    options = [each for each in arguments if each.startswith("-")]
    match program:
        case "grep" | "egrep" | "fgrep" | "rg":
            return _grep(program, arguments, cwd)
        case "find":
            return _find(arguments, cwd)
        case "ls":
            is_deep = any(each == "--recursive" or "R" in each for each in options)
            return [Exploration("tree", resolve(cwd, each)) for each in names or ["."] if is_deep]
        case "cat" if options in ([], ["-n"]):
            return [Exploration("read", resolve(cwd, each), is_exempt=is_piped) for each in names]
    raise UnknownCommandError


def _grep(program: str, arguments: list[str], cwd: str) -> list[Exploration]:
    options, names = _options(arguments, *(_RG_LETTERS if program == "rg" else _GREP_LETTERS))
    globs = [
        each for glob in options.get("g", ()) if glob[:1] != "!" for each in alternatives(glob)
    ]
    globs += [glob for name in options.get("t", ()) for glob in type_globs(name)]
    if "files" in options:
        folder = resolve(cwd, names[0] if names else ".")
        return [Exploration("find" if globs else "tree", folder, globs=tuple(globs))]
    patterns = options.get("e") or [names.pop(0) if names else ""]
    is_deep = program == "rg" or "r" in options or "R" in options
    if not all(patterns) or not (names or is_deep):
        raise UnknownCommandError

    if program == "fgrep" or "F" in options:
        patterns = [from_fixed(each) for each in patterns]
    elif program != "rg" and "P" not in options:
        patterns = [from_posix(each, program == "grep" and "E" not in options) for each in patterns]
    pattern = "|".join(patterns)
    if "w" in options:
        pattern = f"\\b{pattern}\\b" if "|" not in pattern else f"\\b(?:{pattern})\\b"

    found = []
    for name in names or ["."]:
        path, below = resolve(cwd, name), tuple(globs)
        if not os.path.exists(path):  # the shell will expand it
            path, rest = split_glob(cwd, name)
            below = alternatives(rest)
        elif os.path.isdir(path) and not is_deep:
            continue
        found.append(Exploration("grep", path, pattern, globs=below, ignore_case="i" in options))
    return found


def _options(
    arguments: list[str], valued: str, plain: str
) -> tuple[dict[str, list[str]], list[str]]:
    """The values of each option, by its letter, and the other arguments."""
    options: dict[str, list[str]] = {}
    names: list[str] = []
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            names += rest
        elif word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            if name not in _LONG_OPTIONS:
                raise UnknownCommandError
            letter = _LONG_OPTIONS[name]
            needs_next = letter in _RG_LETTERS[0] and not equals
            options.setdefault(letter, []).append(next(rest) if needs_next else value)
        elif word.startswith("-"):
            for after, letter in enumerate(word[1:], 2):
                if letter in valued:
                    options.setdefault(letter, []).append(word[after:] or next(rest))
                    break
                if letter not in plain:
                    raise UnknownCommandError
                options[letter] = []
        else:
            names.append(word)
    return options, names


def _find(arguments: list[str], cwd: str) -> list[Exploration]:
    folders, globs = [], []
    rest = iter(arguments)
    for word in rest:
        if word in ("-name", "-iname"):
            globs.append(next(rest))
        elif word in ("-not", "!") and next(rest) in ("-path", "-name"):
            next(rest)  # the index leaves out what these usually do
        elif word in ("-maxdepth", "-type"):
            if next(rest) in ("0", "1", "2", "l"):  # a shallow listing is short as it is
                raise UnknownCommandError
        elif word[:1] not in "-!()":
            folders.append(word)
        elif word not in ("-o", "-or", "-print", "(", ")"):
            raise UnknownCommandError
    command = "find" if globs else "tree"
    paths = [resolve(cwd, each) for each in folders or "."]
    ignore_case = "-iname" in arguments
    return [
        Exploration(command, each, globs=tuple(globs), ignore_case=ignore_case) for each in paths
    ]
