"""Finds the searches in a PowerShell command. Whatever is not fully understood finds nothing."""

import os
import re

from .exploration import OVERRIDE_VARIABLE, Exploration, alternatives, listing, resolve, split_glob
from .regexes import from_fixed
from .shell import UnknownCommandError, pipelines, program_explorations

# A word has no variable, escape or script block. The only redirections are those of errors.
_WORD = r"""'(?:''|[^'])*'|"(?:""|[^"`$]|\$(?="))*"|[^\s'"`$|&;,<>(){}@#]+"""
_TOKEN = rf"2> ?\$null|2>&1|&&|\|\||\n|(?:{_WORD})(?:\s*,\s*(?:{_WORD}))*|\S"
_OVERRIDE = rf"""\s*\$env:{OVERRIDE_VARIABLE}\s*=\s*['"](\w*)['"]\s*[;\n]"""
_ALIASES = {
    **dict.fromkeys(("gc", "cat", "type"), "get-content"),
    **dict.fromkeys(("gci", "ls", "dir"), "get-childitem"),
    **dict.fromkeys(("cd", "sl", "chdir"), "set-location"),
    "sls": "select-string",
}
_HARMLESS = ("echo", "write-output", "write-host", "pwd", "get-location")
_PAGERS = (
    *("select-object", "select", "sort-object", "sort", "select-string", "out-string"),
    *("format-table", "ft", "format-list", "fl"),
)
_RANGES = ("totalcount", "head", "first", "tail", "last")
# Each cmdlet's positional parameters, the others that take a value, and its switches.
_PARAMETERS = {
    "set-location": (("path",), (), ()),
    "get-content": (("path",), (*_RANGES, "encoding"), ("raw",)),
    "get-childitem": (("path", "filter"), ("include", "exclude"), ("recurse", "file", "name")),
    "select-string": (
        ("pattern", "path"),
        ("include", "exclude", "context", "encoding"),
        ("simplematch", "casesensitive", "list", "allmatches"),
    ),
}

Word = list[str]  # commas make a list of values
Options = dict[str, Word]


def powershell_explorations(command: str, cwd: str) -> list[Exploration]:
    """Only a command that does nothing but look is reported, so that nothing else is denied."""
    override = re.match(_OVERRIDE, command, re.IGNORECASE)
    found: list[Exploration] = []
    try:
        for pipeline in pipelines(command[override.end() :] if override else command, _TOKEN):
            words, *followers = ([_word(token) for token in tokens] for tokens in pipeline)
            if any(_name(each) not in _PAGERS for each in followers):
                raise UnknownCommandError
            if _name(words) == "set-location":
                cwd = resolve(cwd, _paths(_options(words))[0])
            elif words and _name(words) not in _HARMLESS:
                for each in _explore(words, followers, cwd):
                    # The pipe may keep only a part, unless it is the search of the listed files.
                    is_search = each.command == "grep" and _name(words) == "get-childitem"
                    each.is_exempt |= len(followers) > is_search
                    found.append(each)
    except (UnknownCommandError, StopIteration):  # the latter: an option lacks its value
        return []
    for each in found:
        each.reason = override[1] if override else ""
    return found


def _word(token: str) -> Word:
    if not (values := re.findall(_WORD, token)):
        raise UnknownCommandError
    return list(map(_unquoted, values))


def _unquoted(text: str) -> str:
    quote = text[0]
    return text[1:-1].replace(quote * 2, quote) if quote in "'\"" else text


def _name(words: list[Word]) -> str:
    name = words[0][0].lower().removesuffix(".exe") if words else ""
    return _ALIASES.get(name, name)


def _options(words: list[Word]) -> Options:
    """A cmdlet's arguments by parameter. Names ignore case, and may be cut short."""
    positional, valued, switches = _PARAMETERS[_name(words)]
    known = (*positional, *valued, *switches, "erroraction")
    options: Options = {}
    unnamed: list[Word] = []
    rest = iter(words[1:])
    for word in rest:
        if not word[0].startswith("-"):
            unnamed.append(word)
            continue
        start = word[0][1:].lower()
        start = {"literalpath": "path", "ea": "erroraction"}.get(start, start)
        names = [each for each in known if each.startswith(start)]
        if len(names) != 1:
            raise UnknownCommandError
        options[names[0]] = [] if names[0] in switches else next(rest)
    free = [name for name in positional if name not in options]
    if len(unnamed) > len(free):
        raise UnknownCommandError
    return options | dict(zip(free, unnamed, strict=False))


def _paths(options: Options) -> list[str]:
    return [each.replace("\\", "/") for each in options.get("path", ["."])]


def _explore(words: list[Word], followers: list[list[Word]], cwd: str) -> list[Exploration]:
    name = _name(words)
    if name in ("rg", "grep"):
        arguments = [",".join(word) for word in words[1:]]
        return program_explorations(name, arguments, cwd)
    if name not in _PARAMETERS:
        raise UnknownCommandError
    options = _options(words)
    if name == "get-content":
        is_part = any(each in options for each in _RANGES)
        return [Exploration("read", resolve(cwd, p), is_exempt=is_part) for p in _paths(options)]
    places = [_place(cwd, path, options) for path in _paths(options)]
    if name == "select-string":
        # It does not look into a folder, only into the files that a wildcard names.
        places = [(at, globs) for at, globs in places if globs or os.path.isfile(at)]
        return _search(options, places, is_narrowed=True)
    if "recurse" not in options:  # a shallow listing is short as it is
        return []
    if followers and _name(followers[0]) == "select-string":
        return _search(_options(followers[0]), places, "exclude" in options)
    return [listing(path, globs, True, "exclude" in options) for path, globs in places]


def _place(cwd: str, path: str, options: Options) -> tuple[str, tuple[str, ...]]:
    """The file or folder that a path starts from, and the globs below it."""
    globs = (*options.get("filter", ()), *options.get("include", ()))
    if os.path.exists(resolve(cwd, path)):
        return resolve(cwd, path), globs
    folder, rest = split_glob(cwd, path)
    return folder, globs or alternatives(rest)


def _search(
    options: Options, places: list[tuple[str, tuple[str, ...]]], is_narrowed: bool
) -> list[Exploration]:
    patterns = options.get("pattern", [""])
    if not all(patterns):
        raise UnknownCommandError
    pattern = "|".join(map(from_fixed, patterns) if "simplematch" in options else patterns)
    ignore_case = "casesensitive" not in options
    is_narrowed |= any(each in options for each in ("include", "exclude", "context", "list"))
    return [
        Exploration(
            "grep", at, pattern, globs=globs, ignore_case=ignore_case, is_exempt=is_narrowed
        )
        for at, globs in places
    ]
