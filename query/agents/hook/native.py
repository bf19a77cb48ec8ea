"""Finds the explorations in a call to one of Claude Code's or pi's own tools."""

import os
import re

from .exploration import Exploration, alternatives, context_lines, resolve, split_glob, type_globs
from .regexes import from_fixed

_LSP_COMMANDS = {
    "goToDefinition": "lookup",
    "goToImplementation": "lookup",
    "findReferences": "refs",
    "incomingCalls": "callers",
    "outgoingCalls": "deps",
    "documentSymbol": "skeleton",
    "workspaceSymbol": "query",
}


def explorations(tool: str, given: dict[str, object], cwd: str) -> list[Exploration]:
    """What the call looks for. Nothing, if it does anything else."""
    path = target(given, cwd)
    pattern = str(given.get("pattern") or "")
    match tool.lower():  # pi has `read` for Claude Code's `Read`
        case "read":
            is_ranged = bool(given.get("limit")) or given.get("offset") not in (None, 0, 1)
            return [Exploration("read", path, is_exempt=is_ranged)]
        case "grep" if pattern:
            pattern = from_fixed(pattern) if given.get("literal") else pattern
            # Unless told otherwise, Claude Code's `Grep` lists files, and pi's `grep` lines.
            mode = given.get("output_mode") or ("content" if tool == "grep" else "files")
            return [_grep(pattern, path, str(mode), given)]
        case "glob" | "find" if pattern:
            folder, rest = split_glob(path, pattern)
            return [Exploration("find", folder, globs=alternatives(rest), is_exempt=_is_cut(given))]
        case "lsp" if given.get("operation") in _LSP_COMMANDS:
            return _lsp(_LSP_COMMANDS[str(given["operation"])], path, given)
        case "bash":
            command = str(given.get("command"))
            if any(program in command for program in ("grep", "rg", "find", "ls", "cat")):
                # Imported late, so that other calls do not wait for it.
                from .shell import shell_explorations

                return shell_explorations(command, cwd)
        case "powershell":
            from .powershell import powershell_explorations

            return powershell_explorations(str(given.get("command")), cwd)
    return []


def target(given: dict[str, object], cwd: str) -> str:
    return resolve(cwd, given.get("file_path") or given.get("filePath") or given.get("path"))


def _is_cut(given: dict[str, object]) -> bool:
    return any(map(given.get, ("head_limit", "limit", "offset")))


def _grep(pattern: str, path: str, mode: str, given: dict[str, object]) -> Exploration:
    globs = type_globs(str(given.get("type") or ""))
    # The field may list several globs, parted by blanks or by commas outside braces.
    listed = re.findall(r"(?:\{[^{}]*\}|[^\s,])+", str(given.get("glob") or ""))
    is_narrowed = any(each.startswith("!") for each in listed) or bool(globs and listed)
    listed = [each for each in listed if not each.startswith("!")]
    if len(listed) == 1:
        path, listed[0] = split_glob(path, listed[0])
    globs = tuple(each for glob in listed for each in alternatives(glob)) or globs
    context = context_lines(given.get("-B"), given.get("-A"), given.get("-C", given.get("context")))
    is_unlike = context is None or any(map(given.get, ("multiline", "-o")))
    return Exploration(
        "grep",
        path,
        pattern,
        globs=globs,
        ignore_case=bool(given.get("-i") or given.get("ignoreCase")),
        context=context or 0,
        output={"content": "", "count": "count"}.get(mode, "files"),
        is_exempt=is_unlike or is_narrowed or _is_cut(given),
    )


def _lsp(command: str, path: str, given: dict[str, object]) -> list[Exploration]:
    if command == "skeleton":
        return [Exploration(command, path)]
    name = str(given.get("query") or _word_at(path, given.get("line"), given.get("character")))
    return [Exploration(command, path, name)] if name else []


def _word_at(path: str, line: object, character: object) -> str:
    """Both positions count from 1."""
    if not (isinstance(line, int) and isinstance(character, int) and os.path.isfile(path)):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        text = next((each for number, each in enumerate(file, 1) if number == line), "")
    words = re.finditer(r"[\w$]+", text)
    return next((word[0] for word in words if word.start() < character <= word.end() + 1), "")
