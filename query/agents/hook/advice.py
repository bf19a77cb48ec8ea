"""The Scrooge calls that do the job of an exploration, and how to write them for an agent."""

import json
import os
import re
from posixpath import commonpath

from ....indexer.artifacts.summary_file import HookSummary, find_summary
from ....indexer.errors import ScroogeError
from ....indexer.git.repository import Repository, find_repository
from ..install.program import short_program
from .exploration import Exploration
from .regexes import suits_re2, symbol_in

LONG_FILE_LINES = 200
LONGEST_PATTERN = 500


class IndexedPath:
    """A file or folder in an indexed repository."""

    def __init__(self, repo: Repository, summary: HookSummary, path: str) -> None:
        self.repo = repo
        self.summary = summary
        self.path = path  # as in the index; empty for the root

    def is_code(self, globs: tuple[str, ...]) -> bool:
        """Whether it is indexed code, or holds some that `globs` may match."""
        if self.summary.has_file(self.path):
            return True
        is_matched = not globs or any(map(self._may_be_code, globs))
        return is_matched and self.summary.has_folder(self.path)

    def _may_be_code(self, glob: str) -> bool:
        name = glob.rpartition("/")[2]
        _, dot, extension = name.rpartition(".")
        if dot and extension.isalnum():
            return dot + extension in self.summary.extensions
        return "*" in name and not name.startswith((".", "README", "LICENSE", "Dockerfile"))


def find_target(path: str) -> IndexedPath | None:
    """None outside an indexed repository. The file need not exist yet."""
    path = folder = os.path.realpath(path)
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    try:
        repo = find_repository(folder)
    except ScroogeError:
        return None
    summary = find_summary(repo)
    inner = path[len(str(repo.root)) + 1 :].replace(os.sep, "/")
    return IndexedPath(repo, summary, inner) if summary else None


class Suggestion:
    """A Scrooge command with one argument, `value`. The MCP tool calls that argument `field`."""

    def __init__(self, command: str, field: str, value: str, **options: str | bool) -> None:
        self.command = command
        self.field = field
        self.value = value
        self.options = {name: each for name, each in options.items() if each}

    @property
    def tool(self) -> str:
        names = {"query": "search", "refs": "lookup", "callers": "lookup"}
        return f"scrooge_{names.get(self.command, self.command)}"

    def for_shell(self, elsewhere: str | None, is_powershell: bool = False) -> str:
        """`elsewhere` is the repository's root, if the agent is working outside it."""
        from shlex import join  # imported late, as most calls get no suggestion

        words = [short_program(), self.command, *(["-C", elsewhere] if elsewhere else [])]
        for name, value in self.options.items():
            option = f"--{name.replace('_', '-')}"
            words += [option, value] if isinstance(value, str) else [option]
        words += ["--", self.value] if self.value.startswith("-") else [self.value]
        return f"`{_for_powershell(words) if is_powershell else join(words)}` ({self.tool})"

    def for_tool(self, elsewhere: str | None) -> str:
        arguments = {self.field: self.value, **self.options}
        if self.command == "callers":
            arguments["role"] = "call"
        if elsewhere:
            arguments["repo_path"] = elsewhere
        return f"{self.tool} {json.dumps(arguments, ensure_ascii=False)}"


def _for_powershell(words: list[str]) -> str:
    """PowerShell doubles a quote within quotes, curly ones too, and runs a quoted name by `&`."""
    quoted = [
        word
        if re.fullmatch(r"(?:--)?[A-Za-z/][\w./:-]*", word)
        else "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
        for word in words
    ]
    return " ".join(["&", *quoted] if quoted[0].startswith("'") else quoted)


def suggestions(
    look: Exploration, target: IndexedPath, cwd: str, others: list[IndexedPath]
) -> list[Suggestion]:
    """The calls that could replace `look`. Empty where the agent's own tool does as well.

    `others` are all the places that the same call looks at; a search must cover them too.
    """
    is_file = target.summary.has_file(target.path)
    folder = commonpath([each.path for each in others if each.repo == target.repo])
    is_at_root = os.path.realpath(cwd) == str(target.repo.root)
    path = (target.path or ".") if is_at_root else (target.repo.root / target.path).as_posix()
    if look.is_exempt or not (path + look.text + "".join(look.globs)).isprintable():
        return []
    match look.command:
        case "read" if is_file and _is_long(look.path):
            return [Suggestion("skeleton", "path", path)]
        case "skeleton" if is_file:
            return [Suggestion("skeleton", "path", path)]
        case "tree" if not is_file:
            return [Suggestion("tree", "path", path)]
        case "find" if not is_file:
            glob = _glob(folder, look.globs)  # `find` ignores case if the glob has no capitals
            return [Suggestion("find", "pattern", glob.lower() if look.ignore_case else glob)]
        case "grep" if not is_file:
            return _for_grep(look, folder)
        case "lookup" | "refs" | "callers" | "deps":
            return [Suggestion(look.command, "symbol", look.text)]
        case "query":
            return [Suggestion("query", "query", look.text)]
    return []


def _for_grep(look: Exploration, folder: str) -> list[Suggestion]:
    if len(look.text) > LONGEST_PATTERN or not suits_re2(look.text):
        return []
    within = _glob(folder, look.globs) if folder or look.globs else ""
    pattern = look.text.replace("\\`", "`").replace("`", "\\x60")  # backticks enclose the command
    grep = Suggestion("grep", "pattern", pattern, ignore_case=look.ignore_case, file_pattern=within)
    symbol = None if look.ignore_case else symbol_in(look.text)
    if symbol is None:
        return [grep]
    # A word that looks like a name may only ever stand in strings, where grep alone finds it.
    name, is_call = symbol
    return [Suggestion("callers" if is_call else "lookup", "symbol", name), grep]


def _glob(folder: str, globs: tuple[str, ...]) -> str:
    """One pattern in the syntax of Scrooge's `find`."""
    globs = tuple(each.removeprefix("**/") for each in globs) or ("*",)
    names = globs[0] if len(globs) == 1 else f"{{{','.join(globs)}}}"
    escaped = "".join(f"\\{each}" if each in "*?[\\" else each for each in folder)
    return f"./{escaped}/**/{names}" if folder else names


def _is_long(path: str) -> bool:
    """By the file as it is now, which may have changed since it was indexed."""
    if not os.path.isfile(path):
        return False
    with open(path, encoding="latin-1") as file:
        return any(number == LONG_FILE_LINES for number, _ in enumerate(file, 1))
