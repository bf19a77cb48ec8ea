"""The Scrooge calls that do the job of an exploration, and how to write them for an agent.

A call is suggested only if it finds all that the agent's own would, and asks for nothing more.
"""

import json
import os
import re

from ....indexer.artifacts.summary_file import HookSummary, find_summary
from ....indexer.errors import ScroogeError
from ....indexer.git.repository import Repository, find_repository
from ..install.program import short_program
from .exploration import Exploration
from .preferences import small_text
from .regexes import suits_re2, whole_word

LONG_FILE_LINES = 200
LONGEST_PATTERN = 500
# Files that hold little but signatures, so that an outline is about as long.
DECLARATIONS = (".h", ".hh", ".hpp", ".pyi", ".d.ts", ".d.mts", ".d.cts")
# Dependencies that projects commit: `rg` searches them, and the index leaves them out.
_VENDORED = ("vendor", "Pods")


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

    def holds_all(self, globs: tuple[str, ...]) -> bool:
        """Whether it is a folder in which the index has the files that `globs` match, or any."""
        folder = os.path.join(self.repo.root, self.path)
        return (
            self.summary.has_folder(self.path)
            and all(map(self._is_only_code, globs))
            and not any(os.path.isdir(os.path.join(folder, name)) for name in _VENDORED)
            and not any(f"/{each}/".startswith(self._prefix) for each in self._submodules())
        )

    @property
    def _prefix(self) -> str:
        return f"/{self.path}/" if self.path else "/"

    def _submodules(self) -> list[str]:
        return re.findall(r"(?m)^\s*path\s*=\s*\"?(.*)", small_text(self.repo.root / ".gitmodules"))

    def _is_only_code(self, glob: str) -> bool:
        """A glob with a folder in it is left alone, as each tool anchors one in its own way."""
        name = glob.removeprefix("**/")
        is_code = os.path.splitext(name)[1] in self.summary.extensions
        return is_code and "/" not in name and not re.search(r"[.-]min\.", name)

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
    """A Scrooge command. `arguments` are the MCP tool's, and the first is the command's own."""

    def __init__(self, command: str, **arguments: str | int | list[str]) -> None:
        self.command = command
        self.tool = "lookup" if command == "refs" else command
        # The tool `lookup` adds a sketch to what `refs` prints, and may then be longer than `rg`.
        self.is_shell_only = command != self.tool
        self.arguments = {name: each for name, each in arguments.items() if each}

    def for_shell(self, elsewhere: str | None, is_powershell: bool = False) -> str:
        """`elsewhere` is the repository's root, if the agent is working outside it."""
        from shlex import join  # imported late, as most calls get no suggestion

        words = [short_program(), self.command, *(["-C", elsewhere] if elsewhere else [])]
        (_, first), *options = self.arguments.items()
        values = [str(first)]
        for name, value in options:
            option = f"--{name.replace('_', '-')}"
            if isinstance(value, list):
                values += value
            elif name == "output":
                words.append("-l" if value == "files" else "-c")
            else:
                words += [option] if value is True else [option, str(value)]
        words += ["--", *values] if any(each.startswith("-") for each in values) else values
        shown = f"`{_for_powershell(words) if is_powershell else join(words)}`"
        return shown if self.is_shell_only else f"{shown} (scrooge_{self.tool})"

    def for_tool(self, elsewhere: str | None) -> str:
        arguments = self.arguments | ({"repo_path": elsewhere} if elsewhere else {})
        return f"scrooge_{self.tool} {json.dumps(arguments, ensure_ascii=False)}"


def _for_powershell(words: list[str]) -> str:
    """PowerShell doubles a quote within quotes, curly ones too, and runs a quoted name by `&`."""
    quoted = [
        word
        if re.fullmatch(r"(?:--)?[A-Za-z/][\w./:-]*", word)
        else "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
        for word in words
    ]
    return " ".join(["&", *quoted] if quoted[0].startswith("'") else quoted)


def suggestions(look: Exploration, targets: list[IndexedPath], cwd: str) -> list[Suggestion]:
    """The calls that could each replace `look`, the best first. It looks at all of `targets`."""
    target = targets[0]
    root = target.repo.root
    is_at_root = os.path.realpath(cwd) == str(root)
    paths = [each.path if is_at_root else (root / each.path).as_posix() for each in targets]
    if look.is_exempt or not "".join((*paths, look.text, *look.globs)).isprintable():
        return []
    if look.command == "read":
        has_outline = target.summary.kind_of(target.path) and not look.path.endswith(DECLARATIONS)
        is_due = has_outline and _is_long(look.path)
        return [Suggestion("skeleton", path=paths[0])] if is_due else []
    if not all(each.repo == target.repo and each.holds_all(look.globs) for each in targets):
        return []
    if look.command == "find" and len(targets) == 1:
        glob = _glob(target.path, look.globs)  # `find` ignores case if the glob has no capitals
        return [Suggestion("find", pattern=glob.lower() if look.ignore_case else glob)]
    # A tree leaves out binary files, and a language server answers exactly and in a few lines.
    if look.command != "grep":
        return []
    is_everywhere = not all(each.path for each in targets)
    return _for_grep(look, [] if is_everywhere else paths)


def _for_grep(look: Exploration, paths: list[str]) -> list[Suggestion]:
    text = look.text
    # RE2's idea of case and of a word's letters ends with ASCII.
    is_unicode = not text.isascii() and (look.ignore_case or look.is_word or "\\" in text)
    if len(text) > LONGEST_PATTERN or is_unicode or not suits_re2(text):
        return []
    if re.search(r"[!*?\[{]", "".join(paths)):  # Scrooge would take the folder for a glob
        return []
    grep = Suggestion(
        "grep",
        pattern=text.replace("\\`", "`").replace("`", "\\x60"),  # backticks enclose the command
        path=paths,
        ignore_case=look.ignore_case,
        word=look.is_word,
        output=look.output,
        context=0 if look.output else look.context,
        file_pattern=_glob("", look.globs) if look.globs else "",
    )
    # `refs` accounts for the lines of `grep -nw`, and for no others.
    name = whole_word(text, look.is_word)
    is_plain = not (look.ignore_case or look.output or look.context or look.globs or paths[1:])
    if name and is_plain:
        return [Suggestion("refs", symbol=name, path="".join(paths)), grep]
    return [grep]


def _glob(folder: str, globs: tuple[str, ...]) -> str:
    """One pattern in the syntax of Scrooge's `find`."""
    globs = tuple(each.removeprefix("**/") for each in globs) or ("*",)
    names = globs[0] if len(globs) == 1 else f"{{{','.join(globs)}}}"
    escaped = "".join(f"\\{each}" if each in "*?[\\" else each for each in folder)
    if folder:
        return f"./{escaped}/**/{names}"
    return names if "*" in names else f"**/{names}"  # without a wildcard it would be a substring


def _is_long(path: str) -> bool:
    """By the file as it is now, which may have changed since it was indexed."""
    if not os.path.isfile(path):
        return False
    with open(path, encoding="latin-1") as file:
        return any(number == LONG_FILE_LINES for number, _ in enumerate(file, 1))
