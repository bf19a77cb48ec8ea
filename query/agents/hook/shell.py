"""Finds the searches in a shell command. Whatever is not fully understood finds nothing."""

import os
import re
from collections.abc import Iterator

from .exploration import (
    OVERRIDE_VARIABLE,
    Exploration,
    alternatives,
    context_lines,
    listing,
    resolve,
    split_glob,
    type_globs,
)
from .regexes import from_fixed, from_posix

LONGEST_COMMAND = 4000

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\`$]|\$(?![\w{(]))*"|\\."""
# A token is a redirection of errors, an operator or a word. Anything else, such as a `$` or a `>`,
# is matched as one character by the last branch, and makes the command unknown.
_TOKEN = rf"""2> ?/dev/null|2>&1|&&|\|\||[|;\n]|(?:{_QUOTED}|[^\s'"\\`$|&;<>()])+|\S"""
_HARMLESS = ("echo", "pwd", "true")
_PAGERS = ("head", "tail", "sort", "uniq", "grep", "cat")  # what output may be piped to

# The options that we understand: the letters that take a value, then those that take none.
_GREP_LETTERS = "eABCm", "rRnilcwFEGPIHhso"
_RG_LETTERS = "eABCmgt", "nNilcwFSsHIo"
# Each long option's letter. Those that only leave results out count as `-m`, and those that only
# change the layout as `-n`.
_LONG_OPTIONS = {
    **{"regexp": "e", "include": "g", "glob": "g", "type": "t", "ignore-case": "i"},
    **{"recursive": "r", "word-regexp": "w", "fixed-strings": "F", "extended-regexp": "E"},
    **{"context": "C", "files-with-matches": "l", "count": "c", "smart-case": "S"},
    **dict.fromkeys(("exclude", "exclude-dir", "max-count"), "m"),
    **dict.fromkeys(("line-number", "no-heading", "color"), "n"),
    "files": "files",
}


class UnknownCommandError(Exception):
    """The command does something that Scrooge does not."""


def shell_explorations(command: str, cwd: str) -> list[Exploration]:
    """Only a command that does nothing but look is reported, so that nothing else is denied."""
    found: list[Exploration] = []
    try:
        for pipeline in pipelines(command.replace("\\\n", " "), _TOKEN):
            words, *followers = ([_word(token) for token in tokens] for tokens in pipeline)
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
                program = os.path.basename(program)
                for each in program_explorations(program, arguments, cwd):
                    each.is_exempt |= bool(followers)  # they may keep only a part
                    each.reason = variables.get(OVERRIDE_VARIABLE, "")
                    found.append(each)
    except (UnknownCommandError, StopIteration):  # the latter: an option lacks its value
        return []
    return found


def pipelines(command: str, token_pattern: str) -> Iterator[list[list[str]]]:
    """For each pipeline, the tokens of each of its commands. PowerShell has the same operators."""
    if len(command) > LONGEST_COMMAND:
        raise UnknownCommandError
    pipeline: list[list[str]] = [[]]
    for token in re.findall(token_pattern, command):
        if token in ("&&", "||", ";", "\n"):
            yield pipeline
            pipeline = [[]]
        elif token == "|":
            pipeline.append([])
        elif not token.startswith("2>"):
            pipeline[-1].append(token)
    yield pipeline


def _word(token: str) -> str:
    if token[0] == "#" or (len(token) == 1 and token in "'\"\\`$&<>()"):
        raise UnknownCommandError
    return re.sub(_QUOTED, lambda found: _unquoted(found[0]), token)


def _unquoted(piece: str) -> str:
    """`shlex` would keep the backslash of `"\\$"`, which a shell drops."""
    if piece[0] == '"':
        return re.sub(r'\\(["\\$`])', r"\1", piece[1:-1])
    return piece[1:-1] if piece[0] == "'" else piece[1:]


def program_explorations(program: str, arguments: list[str], cwd: str) -> list[Exploration]:
    """What one run of a POSIX program looks for."""
    names = [each for each in arguments if not each.startswith("-")]
    options = [each for each in arguments if each.startswith("-")]
    match program:
        case "grep" | "egrep" | "fgrep" | "rg":
            return _grep(program, arguments, cwd)
        case "find":
            return _find(arguments, cwd)
        case "ls":
            if not any(each == "--recursive" or "R" in each for each in options):
                return []
            return [Exploration("tree", resolve(cwd, each)) for each in names or ["."]]
        case "cat" if options in ([], ["-n"]):
            return [Exploration("read", resolve(cwd, each)) for each in names]
    raise UnknownCommandError


def _grep(program: str, arguments: list[str], cwd: str) -> list[Exploration]:
    options, names = _options(arguments, *(_RG_LETTERS if program == "rg" else _GREP_LETTERS))
    included = [glob for glob in options.get("g", ()) if not glob.startswith("!")]
    globs = tuple(each for glob in included for each in alternatives(glob))
    globs += tuple(glob for name in options.get("t", ()) for glob in type_globs(name))
    context = context_lines(*(options.get(letter, [None])[-1] for letter in "BAC"))
    # What Scrooge cannot leave out: excluded files, later matches, the rest of a line, or paths.
    is_narrowed = (
        len(included) < len(options.get("g", ()))
        or {"g", "t"} <= options.keys()
        or any(letter in options for letter in ("moI" if program == "rg" else "moh"))
        or context is None
    )
    if "files" in options:
        return [listing(resolve(cwd, each), globs, is_exempt=is_narrowed) for each in names or "."]
    patterns = options.get("e") or [names.pop(0) if names else ""]
    is_deep = program == "rg" or "r" in options or "R" in options
    if not all(patterns) or not (names or is_deep):
        raise UnknownCommandError

    if program == "fgrep" or "F" in options:
        patterns = [from_fixed(each) for each in patterns]
    elif program != "rg" and "P" not in options:
        patterns = [from_posix(each, program == "grep" and "E" not in options) for each in patterns]
    pattern = "|".join(patterns)
    is_smart = "S" in options and pattern == pattern.lower()

    found = []
    for name in names or ["."]:
        path, below = resolve(cwd, name), globs
        if is_expanded := not os.path.exists(path):  # by the shell, which looks in fewer folders
            path, rest = split_glob(cwd, name)
            below = alternatives(rest)
        elif os.path.isdir(path) and not is_deep:
            continue
        look = Exploration(
            "grep",
            path,
            pattern,
            globs=below,
            ignore_case="i" in options or is_smart,
            is_word="w" in options,
            context=context or 0,
            output="files" if "l" in options else "count" if "c" in options else "",
            is_exempt=is_narrowed or is_expanded,
        )
        found.append(look)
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
    folders, globs, is_narrowed = [], [], False
    rest = iter(arguments)
    for word in rest:
        if word in ("-name", "-iname"):
            globs.append(next(rest))
        elif word in ("-not", "!") and next(rest) in ("-path", "-name"):
            next(rest)
            is_narrowed = True
        elif word in ("-maxdepth", "-type"):
            value = next(rest)
            if value in ("0", "1", "2", "l"):  # a shallow listing is short as it is
                raise UnknownCommandError
            is_narrowed |= value != "f"
        elif word[:1] not in "-!()":
            folders.append(word)
        elif word not in ("-o", "-or", "-print", "(", ")"):
            raise UnknownCommandError
    ignore_case = "-iname" in arguments
    # Without `-o` between them, a file must have all of the names.
    is_narrowed |= len(globs) > 1 + arguments.count("-o") + arguments.count("-or")
    paths = [resolve(cwd, each) for each in folders or ["."]]
    return [listing(path, tuple(globs), ignore_case, is_narrowed) for path in paths]
