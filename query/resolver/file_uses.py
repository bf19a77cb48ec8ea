"""The lines that use a file as a whole: those that import it, and those that spell its name."""

import re
from collections.abc import Iterator
from functools import cache
from posixpath import basename, dirname, join, normpath, splitext

from ...indexer.extract.references import model
from ...indexer.source.roles import INDEX_FILES, title_path
from ..deadline import check_deadline
from ..index.snapshot import File, Snapshot
from .mentions import Occurrence, occurrences
from .outline import Outline, grouped
from .resolver import Resolver
from .usages import Certainty, Usage
from .values import Module, Value, symbols_of

_IMPORTS = model.IMPORT, model.IMPORT_ALL, model.EXPORT_ALL
_LONGEST_LINE = 1000  # in which the folders before a name are looked at
_RELATIVE_PATH = re.compile(r"""["'`](\.\.?/[^"'`]{1,300})["'`]""")


def spellings(snapshot: Snapshot, path: str) -> list[Occurrence]:
    """The lines with a file's name, unless what stands around it makes it another file's."""
    name, own = basename(path), f"/{path}"
    by_name = snapshot.memo(spellings, lambda: grouped(snapshot.paths, basename))
    others = {f"/{each}" for each in by_name.get(name, ())} - {own}
    written = re.compile(rf"(?<![\w.-])(?:[\w-][\w.-]*/)*{re.escape(name)}(?![\w-]|\.\w)")

    @cache
    def is_another(ending: str) -> bool:
        return not own.endswith(ending) and any(each.endswith(ending) for each in others)

    def may_mean_it(line: str) -> bool:
        check_deadline()
        if len(line) > _LONGEST_LINE:
            return True
        return not all(is_another(f"/{each}") for each in written.findall(line))

    check_deadline()
    return [each for each in occurrences(snapshot, name) if may_mean_it(each.text)]


def imports_of(resolver: Resolver, file: File) -> Iterator[Usage]:
    """Those that name the file, and so not an import of a function by its package alone."""
    snapshot, title = resolver.snapshot, title_path(file.path)[-1]
    users = {each.file for each in occurrences(snapshot, title)}
    specifiers = {file.path, splitext(file.path)[0]}
    if splitext(basename(file.path))[0] in INDEX_FILES:  # its neighbours call it `.` or `..`
        folder = dirname(file.path)
        specifiers.add(folder or ".")
        users.update(each for each in snapshot.files if each.path.startswith(join(folder, "")))
    for user in sorted(users - {file}, key=lambda each: each.path):
        check_deadline()
        outline = resolver.outline(user)
        meanings = list(_imported(resolver, outline))
        lines: dict[int, Certainty] = {}
        traced = {line for line, value in meanings if _is_elsewhere(value, file)}
        for number in _by_text(user, title, specifiers):
            if number not in traced:
                lines[number] = "possible"
        lines.update((line, "resolved") for line, value in meanings if _is_of(value, file))
        yield from (Usage(outline, n, title, "import", lines[n]) for n in sorted(lines))


def _imported(resolver: Resolver, outline: Outline) -> Iterator[tuple[int, Value]]:
    """For each import: what it brings in, and where that comes from."""
    file, evaluate = outline.file, resolver.reaches.of(outline.file).evaluate
    written = {(each.line, each.value) for each in file.bindings if each.kind in _IMPORTS}
    for ref in file.refs:
        if ref.role == "import" and ref.receiver not in ("", model.WHOLE_MODULE):
            written.add((ref.line, f"{ref.receiver} {ref.name}"))
    for line, expression in written:
        for each in filter(None, (expression, expression.rpartition(" ")[0])):
            if each != model.MODULE:  # the root of all packages tells nothing
                yield line, evaluate(each, outline, line)


def _by_text(user: File, title: str, specifiers: set[str]) -> Iterator[int]:
    """Some imports bind no name to the file, as `import "./setup"` and `mock("./db")` do not."""
    word = re.compile(rf"\b{re.escape(title)}\b")
    statements = set(filter(word.search, user.imports))
    for number, line in enumerate(user.lines, 1):
        paths = (normpath(join(dirname(user.path), each)) for each in _RELATIVE_PATH.findall(line))
        if line.strip().rstrip(";") in statements or not specifiers.isdisjoint(paths):
            yield number


def _is_elsewhere(value: Value, file: File) -> bool:
    """Not for a package that holds the file, since `import a.b` binds only `a`."""
    if isinstance(value, Module):
        return not file.path.startswith(f"{value.stem}/")
    return value is not None


def _is_of(value: Value, file: File) -> bool:
    if isinstance(value, Module):
        return value.outline is not None and value.outline.file is file
    return any(each.file is file for each in symbols_of(value))
